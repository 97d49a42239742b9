"""Housekeeping."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.management import call_command
from django.utils import timezone

from accounts import services
from accounts.models import Player, User
from accounts.visitors import SEEN_EVERY
from core.jobs import periodic

logger = logging.getLogger(__name__)


@periodic("accounts.end_suspensions", seconds=30)
def end_suspensions() -> None:
    """Sign-in reads the clock itself; this lets leaderboards know that a player is back."""
    for user in User.objects.filter(suspended_until__lte=timezone.now()):
        services.lift(user=user, only_if_over=True)


@periodic("accounts.purge_guests", seconds=3600)
def purge_guests() -> int:
    # `last_seen` can lag by a day, and nobody may go sooner than we said.
    idle_since = timezone.now() - timedelta(days=settings.GUEST_DAYS) - SEEN_EVERY
    idle = Player.objects.filter(user=None, last_seen__lt=idle_since)
    purged = 0
    for player_id in list(idle.values_list("pk", flat=True)):
        try:
            purged += services.purge_guest(player_id=player_id, idle_since=idle_since)
        except Exception:  # One guest who cannot be deleted must not keep all the others.
            logger.exception("Could not purge guest %s", player_id)
    return purged


@periodic("accounts.clear_sessions", seconds=24 * 3600)
def clear_sessions() -> None:
    call_command("clearsessions")
