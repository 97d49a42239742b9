"""Starts and closes, the next of each series, and cleaning up."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.utils import timezone

from core.db.connections import UNAVAILABLE
from core.jobs import periodic
from tournaments import lifecycle
from tournaments.models import Tournament
from tournaments.organising import services as organising
from tournaments.series import services as series
from tournaments.series.site_zone import follow_site_zone

logger = logging.getLogger(__name__)


@contextmanager
def _by_itself(doing: str) -> Iterator[None]:
    """One tournament's fault must not hold up the others."""
    try:
        yield
    except UNAVAILABLE:
        raise
    except Exception:
        logger.exception("Could not %s", doing)


@periodic("tournaments.advance", seconds=1)
def advance_tournaments() -> None:
    for tournament in Tournament.objects.filter(due_at__lte=timezone.now()).order_by("due_at"):
        with _by_itself(f"advance tournament {tournament.pk}"):
            lifecycle.advance(tournament)


@periodic("tournaments.continue_series", seconds=10)
def continue_series() -> None:
    default = series.default_series()
    for series_id in list(series.wanting_attention().values_list("pk", flat=True)):
        with _by_itself(f"continue series {series_id}"):
            series.keep_going(series_id)
    if not default.stopped and default.site_zone != settings.TIME_ZONE:
        with _by_itself("move the site's series to its time zone"):
            follow_site_zone(default.pk)


@periodic("tournaments.purge", seconds=24 * 3600)
def purge_tournaments() -> None:
    organising.purge_unentered()
