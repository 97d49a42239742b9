"""One room in one worker's memory: read and drawn once for all of its sockets there."""

import asyncio
import time
from collections.abc import Collection
from typing import Protocol

from accounts.visitors import Visitor
from core import broadcast
from core.asyncio_tasks import spawn
from core.broadcast import Message
from core.offload import pools
from core.offload.fair_queue import Caller, caller
from core.realtime.frames import encode
from rooms.locks import room_topic
from rooms.members import presence
from rooms.models import Member, Room
from rooms.page.progress import Progress
from rooms.page.state import RoomState

PROGRESS_SECONDS = 0.2
RESYNC_SECONDS = 2
# Bounds the work that a room's busiest member can cause.
LEAST_SECONDS_BETWEEN_DRAWS = 0.05
HEARD_WITHIN_SECONDS = 4


class RoomPage(Protocol):
    """A socket on a room's page, whether or not its visitor has a seat."""

    visitor: Visitor
    heard_at: float
    in_view: bool

    def post(self, text: str) -> None: ...


def _draw(room_id: int, keys: set[str]) -> tuple[RoomState, dict[str, Message]] | None:
    if (room := Room.objects.filter(pk=room_id).first()) is None:
        return None
    state = RoomState(room)
    outsider = state.page_for(None) if keys - state.keys else {}
    return state, {key: state.page_for(key) if key in state.keys else outsider for key in keys}


class RoomFeed:
    def __init__(self, room_id: int) -> None:
        self.room_id = room_id
        self.state: RoomState | None = None
        self.sockets: dict[RoomPage, tuple[Message, str] | None] = {}
        """What each socket was last sent: its page and the phase."""
        self._pages: dict[str, Message] = {}
        self._progress = Progress()
        self._progress_told: Message | None = None
        self._start: asyncio.TimerHandle | None = None
        self.stale = False
        self._drawing = False

    def member(self, socket: RoomPage) -> Member | None:
        row = self.state.row_of(socket.visitor.key) if self.state else None
        return row.member if row else None

    def redraw(self, _prompt: Message | None = None) -> None:
        self.stale = True
        if not self._drawing:
            self._drawing = True
            spawn(self._draw_while_stale())

    async def _draw_while_stale(self) -> None:
        caller.set(Caller("rooms", str(self.room_id)))
        try:
            while self.stale:
                self.stale = False
                await self._draw()
                await asyncio.sleep(LEAST_SECONDS_BETWEEN_DRAWS)
        except Exception:
            self.stale = True  # The next resync tries again, unless the last socket has left.
            if not self.sockets:
                await self._progress.follow(None)
            raise
        finally:
            self._drawing = False

    async def _draw(self) -> None:
        keys = {socket.visitor.key for socket in self.sockets}
        drawn = await pools.feeds.run(_draw, self.room_id, keys) if keys else None
        self.state, self._pages = drawn or (None, {})
        self._tell_pages()
        await self._progress.follow(self.state)
        self._progress_told = None

    def _tell_pages(self) -> None:
        """Send what has changed. The start needs no query and no drawing: only the phase turns."""
        if self._start:
            self._start.cancel()
        if (state := self.state) is None:
            return
        timing = state.timing()
        for socket, sent in self.sockets.items():
            page = self._pages.get(socket.visitor.key)
            if page and sent != (page, timing["phase"]):
                self.sockets[socket] = page, timing["phase"]
                socket.post(encode({**page, **timing}))
        if state.round and timing["phase"] == "countdown":
            wait = (state.round.starts_at - state.round.now()).total_seconds()
            self._start = asyncio.get_running_loop().call_later(wait + 0.001, self._tell_pages)

    def tell_progress(self) -> None:
        progress = self._progress.measure()
        if progress and progress != self._progress_told:
            self._progress_told = progress
            text = encode(progress)
            for socket in self.sockets:
                socket.post(text)


feeds: dict[int, RoomFeed] = {}


def enter(room_id: int, socket: RoomPage) -> RoomFeed:
    if room_id not in feeds:
        feeds[room_id] = RoomFeed(room_id)
        broadcast.subscribe(room_topic(room_id), feeds[room_id].redraw)
    feed = feeds[room_id]
    feed.sockets[socket] = None
    feed.redraw()
    return feed


def leave(feed: RoomFeed, socket: RoomPage) -> None:
    del feed.sockets[socket]
    if not feed.sockets:
        del feeds[feed.room_id]
        broadcast.unsubscribe(room_topic(feed.room_id), feed.redraw)
        feed.redraw()  # With nobody to draw for, this lets go of the games and the timer.


async def tell_progress() -> None:
    for feed in feeds.values():
        feed.tell_progress()


def _check_in(room_ids: Collection[int], member_ids: Collection[int]) -> dict[int, int]:
    presence.note_heartbeats(member_ids)
    return dict(Room.objects.filter(pk__in=room_ids).values_list("pk", "version"))


async def resync() -> None:
    """Store who is still here, and redraw the rooms whose broadcast was lost."""
    if not (here := tuple(feeds.values())):
        return
    heard_since = time.monotonic() - HEARD_WITHIN_SECONDS
    heard = [
        member.pk
        for feed in here
        for socket in feed.sockets
        if socket.heard_at > heard_since and (member := feed.member(socket))
    ]
    versions = await pools.play.run(_check_in, [feed.room_id for feed in here], heard)
    for feed in here:
        if feed.stale or versions.get(feed.room_id) != (
            feed.state.room.version if feed.state else None
        ):
            feed.redraw()
