"""A player's mistakes and their counts of patterns, in their export."""

from accounts import hooks
from accounts.models import Player
from learn.engine.position import Puzzle

_FIELDS = ("technique", "fatal", "waited_ms", "due_at", "stage", "showings", "last_result")


def export_mistakes(player: Player, reader: Player | None = None) -> dict[str, object]:
    """Nobody else may open a mistake, so a `reader` gets its record without its position."""
    return {
        "puzzles": [
            {
                "game": mistake.game_id,
                "move": mistake.number,
                "position": None if reader else Puzzle.unpack(mistake.packed).view,
                **{name: getattr(mistake, name) for name in _FIELDS},
            }
            for mistake in player.mistakes.order_by("added_at", "number")
        ],
        "patterns": list(player.examined.order_by("played_at").values("game", "seen", "missed")),
    }


hooks.exporter("mistakes", export_mistakes)
