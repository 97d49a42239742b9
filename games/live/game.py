"""One game in one worker's memory, shared by all of its sockets there."""

import asyncio
import math
import time
from collections.abc import Callable, Sequence
from uuid import UUID

from core import clock
from core.asyncio_tasks import spawn
from core.broadcast import Message
from core.offload import pools
from core.realtime.consumers import Close
from core.realtime.frames import encode
from core.refusals import Refusal
from games import services
from games.engine import Change
from games.engine.ahead import Ahead
from games.engine.log import STOPS, Entry, Kind, Playthrough
from games.live import messages, reading, writer
from games.live.audience import Audience, Follower, gets_ahead
from games.live.peers import Peers
from games.models import Game
from games.modes import Mode

LONGEST_LOG = 20_000
MOST_CONFLICTS = 200
# A resume this far in the past has time in sight behind it, which the clocks on show must add.
BACKDATED_MS = 500

Chooser = Callable[[Playthrough], Entry | None]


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
        self.peers = Peers(self.topic)
        self.number = 0
        """The last entry that is committed and announced."""
        self.released = False
        self.keeper: Follower | None = None
        """The socket here whose tab controls the clock."""
        self.confirmed_at = time.monotonic()
        """When this was last known to match the database."""
        self._ahead: Ahead | None = None
        """As of `number`, from when a player first asks."""
        self._started = math.inf
        self._stale = True
        self._lock = asyncio.Lock()

    def now(self) -> int:
        return max(0, int((clock.uptime() - self._started) * 1000))

    async def load(self) -> None:
        """Bring the state up to the database, and tell followers what they missed."""
        async with self._lock:
            await self._load()

    async def settle(self) -> None:
        """Wait until no move is being committed. Read the database only if one has failed."""
        async with self._lock:
            if self._stale:
                await self._load()

    async def begin(self, game: Game, opening: Sequence[Entry], *, by: Follower) -> None:
        """Take a game that `by` has just stored, without reading it back."""
        async with self._lock:
            if game.running and not self.number:
                entries = (entry._replace(tab=by.tab) for entry in opening)
                self._take(game, Playthrough(game.board, entries))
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
            if gets_ahead(follower) and not self.play.over:
                self._ahead = self._ahead or Ahead(self.play.field)
                if not self.play.stopped:
                    snapshot["ahead"] = self._ahead.cells()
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
            self.peers.tell({"reached": play.number, "entry": list(entry), "hint": hint})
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
            return await pools.play.run(reading.finish, self.record, number, [entry])
        if await writer.write(self.id, number, entry):
            return await pools.play.run(reading.finish, self.record, number + 1, [])
        return None

    def _announce(
        self,
        entry: Entry,
        cells: list[Change],
        *,
        by: Follower | None = None,
        hint: Message | None = None,
    ) -> None:
        self.number = self.play.number
        self.confirmed_at = time.monotonic()
        if entry.kind not in STOPS:
            self.keeper = by
        ahead = self._new_ahead(entry, cells)
        if not self.audience.followers:
            return
        change = messages.change(
            self.record, self.play, entry, cells, hint=hint, released=self.released
        )
        if entry.kind is Kind.RESUME and self.now() - entry.at > BACKDATED_MS:
            change["time_ms"] = self.play.time_ms(self.now())
        if ahead is None:
            self.audience.tell(change)
        else:
            self.audience.tell_with_ahead(change, ahead)

    def _new_ahead(self, entry: Entry, cells: list[Change]) -> list[Change] | None:
        if self._ahead is None or self.play.over or self.play.stopped:
            return None
        # A socket that joined during the stop has none yet.
        return self._ahead.cells() if entry.kind is Kind.RESUME else self._ahead.update(cells)

    async def _load(self) -> None:
        found = await pools.play.run(reading.read, self.id, seen=self.number, fold=self._stale)
        if self.number and (found.length < self.number or not found.game.has_board_of(self.record)):
            # The game that was here has been deleted, and a new one has taken its id.
            self.number, self.keeper, self._started, self._stale = 0, None, math.inf, True
            self._ahead = None
            for follower in tuple(self.audience.followers):
                follower.dismiss(reading.no_such_game())
            return await self._load()
        is_behind = found.length > self.number
        self.released = found.released
        self._take(found.game, found.play or self.play)
        for entry in found.news:
            self._announce(entry, self.play.apply(entry))
        if is_behind and self.record.running:
            self.peers.greet(self.number)
        return None

    def _take(self, game: Game, play: Playthrough) -> None:
        self.record, self.play, self.number = game, play, play.number
        self.mode = game.rules
        self._stale = False
        elapsed = (game.now() - game.started_at).total_seconds()
        # Whatever another machine has made of the game's clock, here it never goes back.
        self._started = min(self._started, clock.uptime() - elapsed)

    def hear(self, message: Message) -> None:
        """Take in what another worker, or a service, has broadcast."""
        if "peer" in message:
            self.peers.hear(message, self.number)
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
