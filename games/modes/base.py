"""All that the rest of the site may ask of a mode. Shared code never compares their names."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Flag, auto
from typing import ClassVar, TypeVar
from uuid import UUID

from django.core.exceptions import ImproperlyConfigured
from django.db.models import Q

from accounts.models import Player
from accounts.visitors import Visitor
from core.broadcast import Message
from core.refusals import Refusal
from games.engine import Board, Cell
from games.engine.log import Entry, Kind
from games.models import CUSTOM, DailyBoard, Game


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


class Reward(Flag):
    """What a mode's games can earn. Every win that would rank gets the fair-play check."""

    NOTHING = 0
    TOTALS = auto()
    """Games played and won, win streaks and personal records."""
    BEST_TIMES = auto()
    DAILY = auto()
    """A place in the Daily's ranking, and a day of the streak."""
    STARS = auto()
    OWN_RANKING = auto()
    """A place on a table that the mode's own app keeps, such as the ladder."""

    STATISTICS = TOTALS | BEST_TIMES | DAILY | STARS
    RANKS = BEST_TIMES | DAILY | STARS | OWN_RANKING


class Mode:
    """The defaults fit a game that one player owns. Only `deal` runs on the event loop."""

    # A mode must state these three.
    key: ClassVar[str]
    label: ClassVar[str]
    rewards: ClassVar[Reward]

    hints: ClassVar[int] = 3
    pausable: ClassVar[bool] = True
    times_stops: ClassVar[bool] = False
    """Whether a snapshot also has the time with stops, for a page whose clock shows that."""
    shared: ClassVar[bool] = False
    """Whether several players sit at one board."""
    in_room: ClassVar[bool] = False
    """Whether a room deals the games, so that a result offers no new one."""
    one_attempt: ClassVar[bool] = False
    """Whether the board comes again, and only the first attempt at it ranks."""
    places_losses: ClassVar[bool] = False
    """Whether a game that was not won still takes a place, and so can be reported."""
    listed_to_watch: ClassVar[bool] = True
    secret_until: ClassVar[str] = "it is over for everyone"
    """Completes "hidden until …", for a game that `keeps_secret`."""
    exports_secret_log: ClassVar[bool] = True
    """Whether a player's export has their own moves while the game `keeps_secret`."""
    private: ClassVar[bool] = False
    """Whether only its player knows of a game: no list, link or moderator shows it to another."""
    shareable: ClassVar[bool] = False
    """Whether the player of a private game may still open it to others, by a link."""
    result_template: ClassVar[str] = ""
    """Its own result screen, in place of the one that tells of records and leaderboards."""
    tried_as: ClassVar[str] = "practice"
    """The mode of a try of one of its games. A private mode names a private one."""

    @property
    def has_best_times(self) -> bool:
        return Reward.BEST_TIMES in self.rewards

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        """Answer a `start` message, or refuse it."""
        raise Refusal("forbidden", f"A {self.key} game is started by its room.")

    def admit(self, game: Game) -> None:
        """Refuse or complete a game that is about to be saved. Its player's row is locked."""

    def lock(self, game: Game) -> None:
        """Lock what the game's receivers will change. It precedes the player's and game's locks."""

    def seat_of(self, game: Game, viewer: Player) -> int | None:
        """Return where the viewer sits, or None for someone who is not playing this game."""
        return 0 if game.player_id == viewer.pk else None

    def names(self, game: Game) -> dict[int, str]:
        """Return who played, by seat."""
        return {0: game.player.name} if game.player else {}

    def title(self, game: Game) -> str:
        return f"{game.get_level_display()} {self.label.lower()}"

    def name_unfinished(self, game: Game) -> str:
        """Complete "You have …", for a player whose next start would give this game up."""
        return f"an unfinished {game.get_level_display()} game"

    def page_url(self, game: Game) -> str | None:
        """Return the address at which its players play the game. None is the front page."""
        return None

    def could_rank(self, game: Game) -> bool:
        """Say whether an account's game is timed for a table, where stopped time counts."""
        return game.attempt == 1 or (self.has_best_times and game.level != CUSTOM)

    def is_ranked(self, game: Game) -> bool:
        """With `Reward.OWN_RANKING`, say whether this game counts towards that ranking."""
        return True

    def is_unshared(self, game: Game) -> bool:
        """Say whether the game is its player's alone, whoever asks."""
        return self.private

    def may_watch(self, game: Game, viewer: Player | None) -> bool:
        """Say whether the mode lets an outsider look, live or afterwards."""
        return True

    def keeps_secret(self, game: Game) -> bool:
        """Say whether a finished game's mines are still hidden, from its own player too."""
        return False

    def may_be_secret(self, player: Player) -> Q:
        """Match at least those of a player's games that `keeps_secret`, to ask about only those."""
        return Q()

    def no_longer_hidden(self, games: Sequence[Game]) -> set[UUID]:
        """Return finished games that the mode has no more say about. It only saves queries."""
        deciding = ("seat_of", "is_unshared", "may_watch", "keeps_secret")
        if any(getattr(type(self), name) is not getattr(Mode, name) for name in deciding):
            return set()
        return {game.pk for game in games}


MODES: dict[str, Mode] = {}
ModeClass = TypeVar("ModeClass", bound=type[Mode])


def register(mode: ModeClass) -> ModeClass:
    if missing := [name for name in ("key", "label", "rewards") if not hasattr(mode, name)]:
        raise ImproperlyConfigured(f"The mode {mode.__name__} must state its {missing[0]}.")
    MODES[mode.key] = mode()
    return mode


def modes_with(rewards: Reward) -> list[str]:
    """Return the keys of the modes that give any of these, for a query."""
    return [key for key, mode in MODES.items() if mode.rewards & rewards]


def private_modes() -> list[str]:
    """Return the keys of the modes to leave out of a list that another player reads."""
    return [key for key, mode in MODES.items() if mode.private]
