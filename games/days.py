"""The Daily's calendar, in the site's time zone."""

from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

GRACE = timedelta(minutes=30)
ONE_DAY = timedelta(days=1)


def day_of(moment: datetime) -> date:
    return moment.astimezone(timezone.get_default_timezone()).date()


def today() -> date:
    return day_of(timezone.now())


def day_starts(day: date) -> datetime:
    # In UTC, so that adding to it is not bent by a change of summer time.
    return datetime.combine(day, time.min, timezone.get_default_timezone()).astimezone(UTC)


def day_ends(day: date) -> datetime:
    return day_starts(day + ONE_DAY)


def ranking_closes(day: date) -> datetime:
    return day_ends(day) + GRACE


def latest_closed_day() -> date:
    return day_of(timezone.now() - GRACE) - ONE_DAY
