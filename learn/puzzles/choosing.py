"""Which puzzle a player gets next."""

from random import Random

from accounts.models import Player
from games.engine import Technique
from learn.engine.making import KINDS
from learn.models.puzzles import PuzzleAttempt, PuzzleRating, StockPuzzle
from learn.puzzles import ratings, stock

# Without it, a player would get one pattern for as long as their rating stood still.
VARIETY_POINTS = 200


def next_puzzle(
    player: Player | None, rating: PuzzleRating | None, pattern: Technique | None, *, seed: str
) -> StockPuzzle:
    """Return the puzzle that suits the player best, of those that they have not met.

    The same `seed` gives the same choice. Whoever has met a full stock starts it again.
    """
    among = StockPuzzle.objects.filter(technique=pattern) if pattern else StockPuzzle.objects.all()
    attempts = PuzzleAttempt.objects.filter(player=player)
    # NOT IN reads the attempts once. NOT EXISTS looks up each puzzle that is passed over.
    unmet = among.exclude(pk__in=attempts.values("puzzle")) if player else among
    target = ratings.suitable_points(rating or ratings.newcomer())
    target += Random(seed).uniform(-VARIETY_POINTS, VARIETY_POINTS)
    harder = unmet.filter(mu__gte=target).order_by("mu", "pk").first()
    easier = unmet.filter(mu__lt=target).order_by("-mu", "-pk").first()
    if nearest := [puzzle for puzzle in (harder, easier) if puzzle]:
        return min(nearest, key=lambda puzzle: abs(puzzle.mu - target))
    if made := stock.make_now([pattern] if pattern else list(KINDS)):
        return made
    return attempts.filter(puzzle__in=among).earliest("last_at").puzzle
