"""When a mistake comes back, and which way up."""

from datetime import timedelta
from enum import StrEnum

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Player
from learn.engine.position import Puzzle
from learn.models import Mistake
from learn.solving import Verdict

WAITS = tuple(timedelta(days=days) for days in (1, 3, 14, 28))
# As played first. None is a mere half turn from the last, which is easy to see through.
TURNS = (0, 5, 2, 7, 4, 1, 6, 3)
# A position that could not be cropped may be a whole Hard board, which needs the page's width.
WIDEST_IN_A_COLUMN = 16
# On end, it would be taller than the window.
LONG_BOARDS_TURNS = (0, 4, 2, 6)
# Those that have come back go first, and then the newest game's.
DUE_ORDER = ("-stage", "-added_at", "number")


class Result(StrEnum):
    """These values are stored."""

    RIGHT = "right"
    NUDGED = "nudged"
    MISSED = "missed"


def is_due(mistake: Mistake) -> bool:
    return mistake.due_at is not None and mistake.due_at <= timezone.now()


def due_mistakes(player: Player) -> QuerySet[Mistake]:
    return player.mistakes.filter(due_at__lte=timezone.now()).order_by(*DUE_ORDER)


def current_showing(mistake: Mistake) -> int:
    """One that is not due stays as it was last shown, so that a look does not spoil its return."""
    # A new one can seem early, by another machine's clock or after a step back.
    return mistake.showings if is_due(mistake) else max(0, mistake.showings - 1)


def puzzle_of(mistake: Mistake, showing: int) -> Puzzle:
    """Turn it for that showing. A symmetrical position skips the turns that would look the same."""
    puzzle = Puzzle.unpack(mistake.packed)
    unlike: dict[str, Puzzle] = {}
    is_long = puzzle.board.width > WIDEST_IN_A_COLUMN
    for turned in map(puzzle.turned, LONG_BOARDS_TURNS if is_long else TURNS):
        unlike.setdefault(turned.view, turned)
    return list(unlike.values())[showing % len(unlike)]


@transaction.atomic
def record(*, mistake: Mistake, showing: int, verdict: Verdict) -> Mistake:
    """Count the first answer of a showing that is due, and return the mistake as it then is."""
    current = Mistake.objects.select_for_update().filter(pk=mistake.pk).first()
    if current is None or current.showings != showing or not is_due(current):
        return current or mistake
    if verdict is Verdict.NUDGED:
        current.nudged = True
    elif verdict is not Verdict.RIGHT:
        _move_on(current, Result.MISSED, 1)
    elif current.nudged:
        _move_on(current, Result.NUDGED, max(1, current.stage))
    else:
        is_learnt = current.stage in (0, len(WAITS))
        _move_on(current, Result.RIGHT, None if is_learnt else current.stage + 1)
    current.save()
    return current


def _move_on(mistake: Mistake, result: Result, stage: int | None) -> None:
    mistake.showings += 1
    mistake.last_result = result
    mistake.nudged = False
    mistake.due_at = timezone.now() + WAITS[stage - 1] if stage else None
    mistake.stage = stage or mistake.stage
