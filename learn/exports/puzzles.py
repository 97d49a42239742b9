"""The puzzle rating and the attempts in a player's export."""

from typing import Any

from django.db.models import F

from accounts import hooks
from accounts.models import Player
from learn.models.puzzles import PuzzleRating

_TRIES = ("first_verdict", "first_cell", "first_at", "last_verdict", "last_cell", "last_at")


def export_puzzles(player: Player) -> dict[str, Any]:
    """No pattern is given, since it would help with a puzzle that is unfinished."""
    rating = PuzzleRating.objects.filter(player=player)
    attempts = player.puzzle_attempts.order_by("first_at")
    return {
        "rating": rating.values("mu", "sigma", "answered", "solved").first(),
        "attempts": list(attempts.values(*_TRIES, "rating_change", code=F("puzzle__code"))),
    }


hooks.exporter("puzzles", export_puzzles)
