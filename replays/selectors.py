"""What the pages say about a game."""

from dataclasses import dataclass
from itertools import takewhile

from accounts.models import Player
from games.engine import Board
from games.engine.log import CLICKS, Entry
from games.models import Game, Standing
from games.modes.practice import Practice
from games.selectors import running_game


def _dealt(entries: list[Entry]) -> list[tuple[int, ...]]:
    """List the moves that the server made for the player at the start."""
    dealt = takewhile(lambda e: e.kind in CLICKS and not (e.at or e.move_id), entries)
    return [entry[:3] for entry in dealt]


def has_head_start(game: Game) -> bool:
    """Say whether the game began in mid-play, so that its time is not for the whole board."""
    return game.practice and len(_dealt(game.entries())) > 1


@dataclass(frozen=True)
class TimeToBeat:
    ms: int
    hints: int
    by_a_team: bool


def time_to_beat(game: Game) -> TimeToBeat | None:
    if not game.won or game.standing == Standing.DISQUALIFIED or has_head_start(game):
        return None
    return TimeToBeat(game.time_ms or 0, game.hints, game.rules.shared)


def practice_under_way(
    player: Player | None, board: Board, opening: list[Entry] | None = None
) -> Game | None:
    """Return the player's running game of this board and opening, so a reload loses nothing."""
    game = running_game(player, Practice.key)
    if game is None or game.board != board:
        return None
    return game if opening is None or _dealt(game.entries()) == _dealt(opening) else None
