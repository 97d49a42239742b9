"""A mode decides which board a game gets and who may be there. Every mode plays the same way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeVar

from accounts.models import Player
from accounts.visitors import Visitor
from core.broadcast import Message
from core.refusals import Refusal
from games.engine import Board, Cell
from games.engine.log import Entry, Kind
from games.models import DailyBoard, Game


@dataclass(frozen=True, kw_only=True)
class Deal:
    """All that a new game is made of. `opening` is played at once, at time 0."""

    mode: str
    board: Board
    opening: Sequence[Entry]
    level: str
    style: str
    slot: str = ""
    practice: bool = False
    daily: DailyBoard | None = None
    platform: int | None = None


def first_open(cell: Cell) -> tuple[Entry]:
    return (Entry(Kind.OPEN, *cell),)


class Mode:
    """The answers for a game that one player owns. All but `deal` may query the database."""

    key: ClassVar[str]
    hints: ClassVar[int] = 3
    pausable: ClassVar[bool] = True
    shared: ClassVar[bool] = False
    """Whether several players sit at one board."""

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        """Answer a `start` message, or refuse it."""
        raise Refusal("forbidden", f"A {self.key} game is started by its room.")

    def admit(self, game: Game) -> None:
        """Refuse or complete a game that is about to be saved. Its player's row is locked."""

    def lock(self, game: Game) -> None:
        """Lock what the game's recorders will change. It precedes the player's and game's locks."""

    def seat_of(self, game: Game, viewer: Player) -> int | None:
        """Return where the viewer sits, or None for someone who is not playing this game."""
        return 0 if game.player_id == viewer.pk else None

    def names(self, game: Game) -> dict[int, str]:
        """Return who played, by seat."""
        return {0: game.player.name} if game.player else {}

    def room_url(self, game: Game) -> str | None:
        """Return the address of the room that the game belongs to, for those who sit in it."""
        return None

    def may_watch(self, game: Game, viewer: Player | None) -> bool:
        """Say whether the mode lets an outsider look, live or afterwards."""
        return True

    def keeps_secret(self, game: Game) -> bool:
        """Say whether a finished game's mines are still hidden, from its own player too."""
        return False


MODES: dict[str, Mode] = {}
ModeClass = TypeVar("ModeClass", bound=type[Mode])


def register(mode: ModeClass) -> ModeClass:
    MODES[mode.key] = mode()
    return mode
