"""Recording what a player does at a puzzle. Only the try that makes the attempt's row is rated."""

from copy import copy

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from core.addresses import network_of
from core.ratelimits import allow
from games.engine import Cell
from learn.models.puzzles import PuzzleAttempt, PuzzleRating, StockPuzzle
from learn.puzzles import ratings
from learn.solving import Verdict, lock_answerer

# So many guests and new players at one address move one puzzle's rating in an hour.
STRANGERS_AN_HOUR = 3


def may_move_puzzle(*, player: Player, puzzle: StockPuzzle, address: str) -> bool:
    """Say whether an answer may change the puzzle's rating as well as the player's.

    Guests cost nothing to make, so only a few of them count, and a few new accounts.
    """
    if PuzzleAttempt.objects.filter(player=player, puzzle=puzzle).exists():
        return False
    if not player.is_guest and (rating := ratings.rating_of(player)) and not rating.provisional:
        return True
    key = f"{puzzle.pk} {network_of(address)}"
    return allow("puzzle-strangers", key, limit=STRANGERS_AN_HOUR, seconds=3600)


@transaction.atomic
def record(
    *, player: Player, puzzle: StockPuzzle, verdict: Verdict, cell: Cell | None, moves_puzzle: bool
) -> PuzzleAttempt:
    lock_answerer(player)
    place = list(cell) if cell else None
    attempt = PuzzleAttempt.objects.filter(player=player, puzzle=puzzle).first()
    if attempt is None:
        attempt = PuzzleAttempt(
            player=player, puzzle=puzzle, first_verdict=verdict, first_cell=place
        )
        if cell:
            attempt.rating_change = _rate(player, puzzle, verdict, moves_puzzle=moves_puzzle)
    attempt.last_verdict, attempt.last_cell, attempt.last_at = verdict, place, timezone.now()
    attempt.save()
    return attempt


def _rate(player: Player, puzzle: StockPuzzle, verdict: Verdict, *, moves_puzzle: bool) -> int:
    rating = ratings.rating_of(player) or ratings.newcomer(player)
    if moves_puzzle:
        puzzle.refresh_from_db(from_queryset=StockPuzzle.objects.select_for_update(no_key=True))
    before = rating.points
    ratings.rate(rating, puzzle if moves_puzzle else copy(puzzle), solved=verdict is Verdict.RIGHT)
    rating.save()
    if moves_puzzle:
        puzzle.save(update_fields=["mu", "sigma", "answered", "solved"])
    return rating.points - before


def merge(*, guest: Player, into: Player) -> None:
    """Where both have met a puzzle, the account's attempt stays."""
    met = into.puzzle_attempts.values("puzzle")
    guest.puzzle_attempts.exclude(puzzle__in=met).update(player=into)
    own, theirs = ratings.rating_of(into), ratings.rating_of(guest)
    if own and theirs:
        ratings.combine(own, theirs)
        own.save()
    elif theirs:
        PuzzleRating.objects.filter(player=guest).update(player=into)
