"""What the puzzles' page is told. Nothing here may come from the answer before it is given."""

from datetime import datetime, timedelta

from django.urls import reverse
from django.utils import timezone

from core.broadcast import Message
from games.engine import Technique
from learn import solving
from learn.models.puzzles import PuzzleAttempt, PuzzleRating, StockPuzzle
from learn.puzzles import ratings
from learn.solving import Verdict

# Within this time a puzzle opens as it was left, and after it with a clean board.
SITTING = timedelta(hours=1)

_WHY_UNRATED = {
    Verdict.NUDGED: "Not rated, after a nudge.",
    Verdict.GIVEN: "Not rated.",
    Verdict.WRONG: "Only your first answer was rated.",
    Verdict.RIGHT: "Only your first answer was rated.",
}


def is_recent(moment: datetime) -> bool:
    return timezone.now() - moment < SITTING


def with_pattern(url: str, pattern: Technique | None) -> str:
    return f"{url}?pattern={pattern}" if pattern else url


def question(puzzle: StockPuzzle, pattern: Technique | None, *, met: bool) -> Message:
    link = reverse("learn:puzzle", args=[puzzle.code])
    return solving.question(
        puzzle.position,
        url=with_pattern(reverse("learn:puzzle-reply", args=[puzzle.code]), pattern),
        address=with_pattern(link, pattern),
        link=link,
        note="You have met this one, so it is not rated." if met else "",
    )


def standing(rating: PuzzleRating | None) -> Message:
    rating = rating or ratings.newcomer()
    return {"points": rating.points, "provisional": rating.provisional}


def outcome(attempt: PuzzleAttempt, rating: PuzzleRating | None) -> Message:
    """Say what the latest try did to the rating. The first one, sent again, is told the same."""
    is_first = attempt.last_cell == attempt.first_cell and is_recent(attempt.first_at)
    change = attempt.rating_change if is_first else None
    if change is None:
        note = _WHY_UNRATED[Verdict(attempt.first_verdict)]
    else:
        note = f"Rating change:\N{NO-BREAK SPACE}{change:+}.".replace("-", "−")
    return {"note": note, "rating": {**standing(rating), "change": change}}
