"""Starts and closes."""

import logging

from django.utils import timezone

from core.db.connections import UNAVAILABLE
from core.jobs import periodic
from tournaments import lifecycle
from tournaments.models import Tournament

logger = logging.getLogger(__name__)


@periodic("tournaments.advance", seconds=1)
def advance_tournaments() -> None:
    for tournament in Tournament.objects.filter(due_at__lte=timezone.now()).order_by("due_at"):
        try:
            lifecycle.advance(tournament)
        except UNAVAILABLE:
            raise
        except Exception:  # One tournament's fault must not hold up the others.
            logger.exception("Could not advance tournament %s", tournament.pk)
