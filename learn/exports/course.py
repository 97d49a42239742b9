"""A player's progress in the course, in their export."""

from accounts import hooks
from accounts.models import Player


def export_course(player: Player) -> list[dict[str, object]]:
    return [
        {
            "lesson": row.lesson,
            "boards_answered": row.next_board,
            "boards_solved": row.solved,
            "finished_at": row.finished_at,
        }
        for row in player.lessons.order_by("lesson")
    ]


hooks.exporter("course", export_course)
