"""What a player has done in the course."""

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from accounts.services import lock_player
from accounts.visitors import Visitor, ensure_player
from learn.course.lessons import Lesson
from learn.models import LessonProgress


def progress_of(player: Player | None) -> dict[str, LessonProgress]:
    """Map the slug of each lesson that the player has begun to their progress."""
    return {row.lesson: row for row in player.lessons.all()} if player else {}


def finished_lessons(player: Player | None) -> set[str]:
    return {slug for slug, row in progress_of(player).items() if row.finished_at}


@transaction.atomic
def record_answer(*, visitor: Visitor, lesson: Lesson, board: int, right: bool) -> LessonProgress:
    """Count the first answer on a board. Any later one, from whichever tab, changes nothing."""
    player = ensure_player(visitor)
    lock_player(player.pk)
    row, _ = LessonProgress.objects.get_or_create(player=player, lesson=lesson.slug)
    if board >= row.next_board:
        row.next_board = board + 1
        row.solved += right
        if row.solved >= lesson.boards and not row.finished_at:
            row.finished_at = timezone.now()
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
