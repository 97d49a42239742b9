"""One game in one worker's memory, shared by all of its sockets there."""

import asyncio
import time
from collections.abc import Callable, Sequence
from uuid import UUID

from core import broadcast
from core.broadcast import Message
from core.clerk.desk import in_clerk
from core.refusals import Refusal
from core.sockets import Close, encode
from core.tasks import spawn
from games import services
from games.engine.log import STOPS, Entry, Kind, Playthrough
from games.live import messages, writer
from games.live.audience import Audience, Follower
from games.models import Game
from games.modes import MODES, Mode
from games.selectors import read_game
from games.visibility import layout_is_released

LONGEST_LOG = 20_000
MOST_CONFLICTS = 200

Chooser = Callable[[Playthrough], Entry | None]


def _read(game_id: UUID) -> tuple[Game, list[Entry], bool]:
    try:
        game, entries = read_game(game_id)
    except Game.DoesNotExist:
        raise _no_such_game() from None
    if game.running and _ends_on_a_mine(game, entries):
        services.finish(game_id=game_id, number=len(entries) + 1, entries=[], known=game)
        return _read(game_id)
    return game, entries, layout_is_released(game)


def _no_such_game() -> Refusal:
    return Refusal("not_found", "There is no such game.")


def _ends_on_a_mine(game: Game, entries: list[Entry]) -> bool:
    kind, x, y = entries[-1][:3]
    # Most logs can be cleared of suspicion without a fold.
    suspect = kind is Kind.CHORD or (kind is Kind.OPEN and (x, y) in game.board.mines)
    return suspect and Playthrough(game.board, entries).over


def _finish(known: Game, number: int, entries: list[Entry]) -> tuple[Game, bool] | None:
    game = services.finish(game_id=known.pk, number=number, entries=entries, known=known)
    return (game, layout_is_released(game)) if game else None


class LiveGame:
    """The folded log, which the database overrules.

    `play` runs ahead of the database while a move is being committed, so only a holder of the
    lock may show it to anybody.
    """

    record: Game
    mode: Mode
    play: Playthrough

    def __init__(self, game_id: UUID) -> None:
        self.id = game_id
        self.name = str(game_id)
        self.topic = services.game_topic(game_id)
        self.audience = Audience(self.name, self.topic)
        self.number = 0
        """The last entry that is committed and announced."""
        self.released = False
        self.keeper: Follower | None = None
        """The socket here whose tab controls the clock."""
        self.confirmed_at = time.monotonic()
        """When this was last known to match the database."""
        self._started = 0.0
        self._stale = True
        self._lock = asyncio.Lock()

    def now(self) -> int:
        return max(0, int((time.time() - self._started) * 1000))

    async def load(self) -> None:
        """Bring the state up to the database, and tell followers what they missed."""
        async with self._lock:
            await self._load()

    async def begin(self, game: Game, opening: Sequence[Entry], *, by: Follower) -> None:
        """Take a game that `by` has just stored, without reading it back."""
        async with self._lock:
            if game.running and not self.number:
                self._fold(game, [entry._replace(tab=by.tab) for entry in opening])
                self.keeper = by
            else:
                self._stale = True

    async def welcome(self, follower: Follower) -> None:
        """Send a snapshot, and every change after it."""
        async with self._lock:
            if self._stale:
                await self._load()
            self.audience.followers.add(follower)
            self.audience.count_viewers(newcomer=follower)
            snapshot = messages.snapshot(
                self.record,
                self.play,
                seat=follower.seat,
                at=self.now(),
                viewers=self.audience.viewers,
                released=self.released,
            )
            follower.post(encode(snapshot))

    async def append(
        self, choose: Chooser, *, by: Follower | None = None, hint: Message | None = None
    ) -> bool:
        """Commit and announce the entry that `choose` picks for the latest state, if it picks one.

        When someone else takes the entry's number first, this catches up and chooses again.
        """
        async with self._lock:
            for conflicts in range(MOST_CONFLICTS):
                if self._stale:
                    await asyncio.sleep(min(conflicts, 25) / 1000)
                    await self._load()
                if self.play.over or (entry := choose(self.play)) is None:
                    return False
                if self.play.number >= LONGEST_LOG and entry.kind is not Kind.RESIGN:
                    raise Refusal("not_allowed", f"A game may have at most {LONGEST_LOG:,} moves.")
                if entry.at < self.play.at:
                    entry = entry._replace(at=self.play.at)
                if await self._commit(entry, by, hint):
                    return True
        raise Refusal("unavailable", "The game is too busy to take a move.", close=Close.TRY_AGAIN)

    async def _commit(self, entry: Entry, by: Follower | None, hint: Message | None) -> bool:
        self._stale = True  # Until the database agrees, whatever is raised below.
        play = self.play
        cells = play.apply(entry)
        if play.over:
            if not (finished := await self._end(entry)):
                return False
            self.record, self.released = finished
        elif await writer.write(self.id, play.number, entry):
            told = {"reached": play.number, "entry": list(entry), "hint": hint}
            broadcast.publish_elsewhere(self.topic, told)
        else:
            return False
        self._stale = False
        self._announce(entry, cells, by=by, hint=hint)
        return True

    async def _end(self, entry: Entry) -> tuple[Game, bool] | None:
        """Finish the game, with a move that hit a mine stored first like any other.

        Finishing is slower than the writer, and can fail while the writer works. Otherwise a
        player could tell a mine by that, and get a beacon onto it through another worker.
        """
        number = self.play.number
        if not self.play.field.exploded:
            return await in_clerk(_finish, self.record, number, [entry])
        if await writer.write(self.id, number, entry):
            return await in_clerk(_finish, self.record, number + 1, [])
        return None

    def _announce(
        self,
        entry: Entry,
        cells: list[tuple[int, int, str]],
        *,
        by: Follower | None = None,
        hint: Message | None = None,
    ) -> None:
        self.number = self.play.number
        self.confirmed_at = time.monotonic()
        if entry.kind not in STOPS:
            self.keeper = by
        if self.audience.followers:
            self.audience.tell(
                messages.change(
                    self.record, self.play, entry, cells, hint=hint, released=self.released
                )
            )

    async def _load(self) -> None:
        game, entries, self.released = await in_clerk(_read, self.id)
        self._fold(game, entries)

    def _fold(self, game: Game, entries: list[Entry]) -> None:
        if self.number and (len(entries) < self.number or not game.has_board_of(self.record)):
            # The game that was here has been deleted, and a new one has taken its id.
            self.number = 0
            for follower in tuple(self.audience.followers):
                follower.dismiss(_no_such_game())
        self.record = game
        self.mode = MODES[self.record.mode]
        self._started = self.record.started_at.timestamp()
        self.play = Playthrough(self.record.board, entries[: self.number])
        self._stale = False
        for entry in entries[self.number :]:
            self._announce(entry, self.play.apply(entry))

    def hear(self, message: Message) -> None:
        """Take in what another worker, or a service, has broadcast."""
        if "reached" in message:
            spawn(self._follow(message))
        elif "cursor" in message:
            self.audience.tell(message["cursor"])
        elif "viewers" in message:
            self.audience.hear_viewers(message)
        elif "recheck" in message:
            for follower in tuple(self.audience.followers):
                follower.recheck()

    async def _follow(self, message: Message) -> None:
        async with self._lock:
            if message["reached"] <= self.number:
                return
            if self._stale or "entry" not in message or message["reached"] > self.number + 1:
                await self._load()
            else:
                kind, *rest = message["entry"]
                entry = Entry(Kind(kind), *rest)
                self._announce(entry, self.play.apply(entry), hint=message["hint"])
