"""Stopping a series, and the site's own."""

from datetime import time

from tournaments.models import Repeat, Series


def default_is_on() -> bool:
    return not Series.objects.filter(is_default=True, stopped=True).exists()


def set_default(*, on: bool) -> bool:
    """Switch the site's weekly tournament on or off. Return False if it already was."""
    weekly = {"repeat": Repeat.WEEKLY, "local_time": time(), "minutes": 7 * 24 * 60}
    series = Series.objects.get_or_create(weekly, is_default=True)[0]
    return bool(Series.objects.filter(pk=series.pk, stopped=on).update(stopped=not on))
