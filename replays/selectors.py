"""What the pages say about a game."""

from dataclasses import dataclass

from accounts.models import Player
from games.engine import Board
from games.engine.log import Entry, dealt_moves
from games.models import Game, Standing
from games.modes.practice import Practice
from games.selectors import running_games
from replays.models import LinkedBoard


@dataclass(frozen=True)
class TimeToBeat:
    ms: int
    hints: int
    by_a_team: bool


def time_to_beat(game: Game) -> TimeToBeat | None:
    if not game.won or game.standing == Standing.DISQUALIFIED or game.head_start:
        return None
    return TimeToBeat(game.time_ms or 0, game.hints, game.rules.shared)


def _practice_on(player: Player | None, board: Board) -> Game | None:
    game = running_games(player).filter(slot=Practice.key).first()
    return game if game and game.board == board else None


def practice_under_way(player: Player | None, board: Board, opening: list[Entry]) -> Game | None:
    """Return the player's running game of this board and opening, so a reload loses nothing."""
    if (game := _practice_on(player, board)) is None:
        return None
    ours, asked = ([move[:3] for move in dealt_moves(log)] for log in (game.entries(), opening))
    return game if ours == asked else None


def import_under_way(player: Player | None, link: LinkedBoard) -> Game | None:
    """The same for an imported board. A game that is older than the import is not its game."""
    game = _practice_on(player, link.board)
    return game if game and game.started_at >= link.created_at and not game.head_start else None
