"""What a tournament may be, and how many an account may have."""

from datetime import timedelta

from django.db.models import QuerySet

from accounts.models import Player
from core.ratelimits import allow
from core.refusals import Refusal
from tournaments.models import Audience, Tournament
from tournaments.organising.cancelling import still_open

SHORTEST = timedelta(minutes=10)
LONGEST = timedelta(days=7)
FURTHEST_AHEAD = timedelta(days=366)
MOST_AT_A_LEVEL = 20
MOST_BOARDS = 20

NEW_AN_HOUR = 20
CHANGES_AN_HOUR = 60
MOST_OPEN = 30
MOST_SERIES = 10


def _own(player: Player) -> QuerySet[Tournament]:
    return player.organised.exclude(audience=Audience.SITE)


def check_may_add(player: Player) -> None:
    if still_open(_own(player)).count() >= MOST_OPEN:
        raise Refusal(
            "not_allowed",
            f"You can have {MOST_OPEN} tournaments upcoming or running. Cancel one to make room.",
        )
    if not allow("new-tournament", player.pk, limit=NEW_AN_HOUR, seconds=3600):
        raise Refusal("too_fast", f"You can make {NEW_AN_HOUR} tournaments an hour. Try later.")


def check_may_repeat(player: Player) -> None:
    live = _own(player).filter(series__stopped=False)
    if live.values("series").distinct().count() >= MOST_SERIES:
        raise Refusal("not_allowed", f"You can have {MOST_SERIES} series. Stop one to make room.")


def check_may_change(player: Player) -> None:
    """A change can send thousands of notices, or make a series' next tournament."""
    if not allow("tournament-changes", player.pk, limit=CHANGES_AN_HOUR, seconds=3600):
        raise Refusal(
            "too_fast", f"You can change tournaments {CHANGES_AN_HOUR} times an hour. Try later."
        )
