"""The play socket. docs/protocol.md lists its messages."""

import secrets
from collections.abc import Awaitable, Callable
from functools import partial
from urllib.parse import parse_qs
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError

from accounts.consumers import VisitorConsumer
from core.asyncio_tasks import spawn
from core.broadcast import Message
from core.db import probe
from core.offload import pools
from core.outages import Cause, Unavailable
from core.ratelimits import TokenBucket
from core.realtime import quotas
from core.realtime.frames import pong
from core.refusals import LARGEST_INTEGER, Refusal, choice_field, integer_field, quoted, uuid_field
from games import admission
from games.dealing import cell_field
from games.engine.log import MARKS, Entry, Kind
from games.live import clock, moves, registry
from games.live.audience import Follower
from games.live.game import LiveGame
from games.modes import MODES

LARGEST_TAB = 2**31 - 1
COSTLY_A_SECOND = 5
COSTLY_BURST = 30
MOST_REPLACED = 8

_MARKS = {mark.value: kind for kind, mark in MARKS.items()}
_STOPS = {"pause": Kind.PAUSE, "hidden": Kind.HIDDEN}

Action = Callable[[LiveGame, Follower, Entry], Awaitable[bool]]


def _tab_of(text: str) -> int:
    """A client that names no usable tab is a new one on every connection."""
    if text.isdecimal() and len(text) <= len(str(LARGEST_TAB)) and 1 <= int(text) <= LARGEST_TAB:
        return int(text)
    return 1 + secrets.randbelow(LARGEST_TAB)


def _replaces_field(message: Message) -> list[UUID] | None:
    """Return the games that a `start` may give up, or None if it may give up any."""
    if (ids := message.get("replaces")) is None:
        return None
    if not isinstance(ids, list) or len(ids) > MOST_REPLACED:
        raise Refusal(
            "malformed",
            f"replaces must be a list of up to {MOST_REPLACED} games' ids, not {quoted(ids)}.",
        )
    name = "each id in replaces"
    return [uuid_field({name: each}, name) for each in ids]


class PlayConsumer(VisitorConsumer):
    accepts = (
        *("open", "chord", "mark", "hint", "pause", "resume", "resign"),
        *("start", "join", "watch", "explain", "cursor", "ping"),
    )
    live: LiveGame | None = None
    seat: int | None = None

    async def opened(self) -> None:
        query = parse_qs(self.scope["query_string"].decode("latin-1"))
        self.tab = _tab_of(query.get("tab", [""])[0])
        self.asks_ahead = settings.SEND_AHEAD and query.get("ahead", [""])[0] == "1"
        self._costly = TokenBucket(rate=COSTLY_A_SECOND, burst=COSTLY_BURST)
        # Reads would go on working, and between refused moves the page would show no trouble.
        if probe.disk_is_full():
            raise Unavailable(Cause.DISK)
        await super().opened()

    async def closed(self) -> None:
        await self._leave()

    async def on_open(self, message: Message) -> None:
        await self._act(message, Kind.OPEN, moves.move, on_cell=True)

    async def on_chord(self, message: Message) -> None:
        await self._act(message, Kind.CHORD, moves.move, on_cell=True)

    async def on_mark(self, message: Message) -> None:
        kind = _MARKS[choice_field(message, "to", _MARKS)]
        await self._act(message, kind, moves.move, on_cell=True)

    async def on_hint(self, message: Message) -> None:
        await self._act(message, Kind.HINT, moves.take_hint)

    async def on_pause(self, message: Message) -> None:
        kind = _STOPS[choice_field({"reason": "pause", **message}, "reason", _STOPS)]
        await self._act(message, kind, moves.stop)

    async def on_resume(self, message: Message) -> None:
        action: Action = moves.resume
        if message.get("in_sight_ms") is not None:
            in_sight_ms = integer_field(message, "in_sight_ms", 0, LARGEST_INTEGER)
            action = partial(moves.resume_after_drop, in_sight_ms=in_sight_ms)
        await self._act(message, Kind.RESUME, action)
        if self.live and self.live.keeper is self:
            registry.note_heartbeat(self.live.id)  # A backdated entry is no sign of life.

    async def on_resign(self, message: Message) -> None:
        await self._act(message, Kind.RESIGN, moves.resign)

    async def on_start(self, message: Message) -> None:
        game_id = uuid_field(message, "game")
        mode = MODES[choice_field({"mode": "classic", **message}, "mode", MODES)]
        replaces = _replaces_field(message)
        self._spend()
        try:
            deal = await mode.deal(self.visitor, message)
            game = await pools.admission.run(
                admission.start_for,
                self.visitor,
                self.address,
                deal,
                game_id,
                tab=self.tab,
                replaces=replaces,
            )
        except (Refusal, IntegrityError):
            # A resent start is rare, so it is looked for only once the ordinary way has failed.
            if not await pools.admission.run(admission.game_exists, game_id):
                raise
            await self._follow(
                game_id, await pools.admission.run(admission.seat_for, self.visitor, game_id)
            )
        else:
            await self._leave()
            self.live, self.seat = registry.hold(game_id), 0
            await self.live.begin(game, deal.opening, by=self)
            await self.live.welcome(self)

    async def on_join(self, message: Message) -> None:
        await self._join(uuid_field(message, "game"))

    async def on_watch(self, message: Message) -> None:
        game_id = uuid_field(message, "game")
        self._spend()
        await pools.admission.run(admission.check_may_watch, self.visitor, game_id)
        await self._follow(game_id, None)

    async def on_explain(self, message: Message) -> None:
        game_id = uuid_field(message, "game")
        self._spend()
        live = self.live if self.live and self.live.id == game_id else await self._join(game_id)
        self.reply(await moves.explain(live))

    async def on_cursor(self, message: Message) -> None:
        live = await self._seated_at(message)
        x, y = cell_field(message, live.record.width, live.record.height)
        if live.mode.shared:
            cursor = {"type": "cursor", "game": live.name, "seat": self.seat, "x": x, "y": y}
            live.audience.tell(cursor, but=self)
            live.peers.tell({"cursor": cursor})

    def answer_ping(self, message: Message) -> None:
        live = self.live
        if live and (live.keeper is self or (self.seat is not None and not live.mode.pausable)):
            registry.note_heartbeat(live.id)
        position = {"game": live.name, "n": live.number} if live else {"game": None, "n": 0}
        self.reply({**pong(message), **position})

    def recheck(self) -> None:
        spawn(self._recheck())

    async def _recheck(self) -> None:
        if (live := self.live) is None:
            return
        check = admission.check_may_watch if self.seat is None else admission.seat_for
        try:
            await pools.admission.run(check, self.visitor, live.id)
        except Refusal as refusal:
            await self._dismiss(live, refusal)

    def dismiss(self, refusal: Refusal) -> None:
        if self.live:
            self.live.audience.followers.discard(self)
            spawn(self._dismiss(self.live, refusal))

    async def _dismiss(self, live: LiveGame, refusal: Refusal) -> None:
        if self.live is live:
            self.refuse(refusal, {"game": live.name})
            await self._leave()

    async def _act(
        self, message: Message, kind: Kind, action: Action, *, on_cell: bool = False
    ) -> None:
        move_id = integer_field(message, "id", 1, LARGEST_INTEGER)
        timed = message.get("t") is not None
        client_ms = integer_field(message, "t", 0, LARGEST_INTEGER) if timed else None
        live = await self._seated_at(message)
        x, y = cell_field(message, live.record.width, live.record.height) if on_cell else (0, 0)
        entry = Entry(kind, x, y, live.now(), move_id, client_ms, self.seat or 0, self.tab)
        if not await action(live, self, entry):
            self.reply({"type": "ack", "game": live.name, "id": move_id})

    def _spend(self) -> None:
        if not (self._costly.take() and self.quota and self.quota.costly.take()):
            raise Refusal(
                "too_fast",
                f"Too many games: the limit is {COSTLY_A_SECOND} starts or joins a second, "
                f"and {quotas.COSTLY_A_SECOND} for all your tabs.",
            )

    async def _seated_at(self, message: Message) -> LiveGame:
        live = self.live
        if live is None or message.get("game") != live.name:
            game_id = uuid_field(message, "game")
            if live is None or live.id != game_id:
                return await self._join(game_id)
        if self.seat is None:
            raise Refusal("forbidden", "Spectators cannot move.")
        return live

    async def _join(self, game_id: UUID) -> LiveGame:
        self._spend()
        return await self._follow(
            game_id, await pools.admission.run(admission.seat_for, self.visitor, game_id)
        )

    async def _follow(self, game_id: UUID, seat: int | None) -> LiveGame:
        if self.live is None or self.live.id != game_id or self.seat != seat:
            await self._leave()
            self.live, self.seat = registry.hold(game_id), seat
        live = self.live
        try:
            # A read holds the game's lock, so spectators who came and went would hold up its moves.
            if seat is not None or not (live.number and live.record.running):
                await live.load()
                await clock.stop_if_deserted(live, arriving=None if seat is None else self)
            await live.welcome(self)
        except Exception:
            await self._leave()
            raise
        if self.live is not live:  # Dismissed meanwhile, and the welcome has let it back in.
            live.audience.followers.discard(self)
            raise Refusal("forbidden", "You can no longer follow this game.")
        if seat is not None and not live.mode.pausable:
            registry.note_heartbeat(game_id)  # A racer who has seen the board has come to the race.
        return live

    async def _leave(self) -> None:
        live, self.live = self.live, None
        if live:
            live.audience.followers.discard(self)
            live.audience.count_viewers()
            try:
                await clock.stop_if_keeper(live, self)
            finally:
                registry.release(live)
