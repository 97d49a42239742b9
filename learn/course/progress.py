"""What a player has done in the course."""

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from accounts.visitors import Visitor
from core.offload.fair_queue import caller
from games.admission import admit_player
from learn.course.lessons import Lesson
from learn.models import LessonProgress
from learn.solving import lock_answerer


def progress_of(player: Player | None) -> dict[str, LessonProgress]:
    """Map the slug of each lesson that the player has begun to their progress."""
    return {row.lesson: row for row in player.lessons.all()} if player else {}


def finished_lessons(player: Player | None) -> set[str]:
    return {slug for slug, row in progress_of(player).items() if row.finished_at}


def progress_in(player: Player | None, lesson: Lesson) -> LessonProgress:
    """The row is not saved if the player has not begun."""
    row = player.lessons.filter(lesson=lesson.slug).first() if player else None
    return row or LessonProgress(lesson=lesson.slug)


@transaction.atomic
def record_answer(
    *, visitor: Visitor, lesson: Lesson, board: int, missed: bool, over: bool
) -> LessonProgress:
    """A board is solved if it is `over` and was never `missed`. Then no tab can answer it again."""
    player = admit_player(visitor, caller.get().address)
    lock_answerer(player)
    row, _ = LessonProgress.objects.get_or_create(player=player, lesson=lesson.slug)
    if board < row.next_board:
        return row
    if missed:
        row.missed_board = board
    row.next_board = board + over
    if over and row.missed_board != board:
        row.solved += 1
        if row.solved >= lesson.boards:
            row.finished_at = row.finished_at or timezone.now()
    row.save()
    return row


def merge_progress(*, guest: Player, into: Player) -> None:
    """Keep the better of the two in each lesson."""
    kept = progress_of(into)
    for slug, theirs in progress_of(guest).items():
        row = kept.get(slug) or LessonProgress(player=into, lesson=slug)
        row.next_board = max(row.next_board, theirs.next_board)
        row.solved = max(row.solved, theirs.solved)
        row.finished_at = min(filter(None, (row.finished_at, theirs.finished_at)), default=None)
        row.save()
