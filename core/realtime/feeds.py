"""A feed: one query and one rendering, shared by all of a worker's sockets that show one thing."""

import asyncio
import logging
import random
import time
from collections.abc import Sequence
from contextlib import suppress
from typing import ClassVar, Generic, Protocol, TypeVar

from core import broadcast
from core.asyncio_tasks import spawn
from core.broadcast import Message
from core.offload.fair_queue import Caller, caller
from core.outages import Unavailable, log_outage

logger = logging.getLogger(__name__)

# A feed looks again this often unprompted, since a broadcast can be lost.
RESYNC_SECONDS = 10.0
LEAST_GAP_SECONDS = 0.15
MOST_REST_FOR_EACH_SECOND = 5
# A move takes several turns of the loop, so between batches the loop is left free for a moment.
LEAST_BATCH = 5
MOST_BATCHES = 50
BATCH_GAP_SECONDS = 0.002
RETRY_SECONDS = 1.0
# A frozen database raises nothing for a long time, and pages should not say "Live" meanwhile.
DELAYED_AFTER_SECONDS = 5.0


class Reader(Protocol):
    caller: Caller

    def report_delay(self) -> None: ...


Socket = TypeVar("Socket", bound=Reader)


class Feed(Generic[Socket]):
    """It refreshes when a socket is added, and when a broadcast on one of its topics prompts it."""

    longest_gap_seconds: ClassVar[float] = 2

    def __init__(self, name: str, topics: Sequence[str]) -> None:
        self.sockets: set[Socket] = set()
        self._name = name
        self._stale = asyncio.Event()
        self._changes = 0
        self._delay: asyncio.TimerHandle | None = None
        self._topics = topics
        for topic in topics:
            broadcast.subscribe(topic, self._prompted)
        self._task = spawn(self._run())

    async def read(self, sockets: list[Socket]) -> None:
        """Fetch and keep what these sockets are about to be shown."""
        raise NotImplementedError

    def show(self, socket: Socket) -> None:
        raise NotImplementedError

    def closed(self) -> None:
        """Called when the last socket has left."""

    def concerns(self, message: Message) -> bool:
        return True

    def add(self, socket: Socket) -> None:
        self.sockets.add(socket)
        self._stale.set()

    def remove(self, socket: Socket) -> None:
        self.sockets.discard(socket)
        if not self.sockets:
            self._task.cancel()
            self._stop_timing()
            for topic in self._topics:
                broadcast.unsubscribe(topic, self._prompted)
            self.closed()

    def _prompted(self, message: Message) -> None:
        if self.concerns(message):
            self._changes += 1
            self._stale.set()

    async def _run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(RESYNC_SECONDS):
                    await self._stale.wait()
            self._stale.clear()
            began, changes, self._changes = time.monotonic(), self._changes, 0
            # It runs on through failures, until a refresh has succeeded.
            self._delay = self._delay or asyncio.get_running_loop().call_later(
                DELAYED_AFTER_SECONDS, self._report_delay
            )
            try:
                await self._refresh()
            except Unavailable as outage:
                log_outage(outage)
                self._stale.set()
                await asyncio.sleep(RETRY_SECONDS)
            except Exception:  # The next prompt gets another try.
                logger.exception("Could not refresh %s", self._name)
            # Changes in a burst share a refresh. The more they were, the more time is left to play.
            rest = min(max(changes, 1), MOST_REST_FOR_EACH_SECOND) * (time.monotonic() - began)
            await asyncio.sleep(min(max(LEAST_GAP_SECONDS, rest), self.longest_gap_seconds))

    def _report_delay(self) -> None:
        self._delay = None
        for socket in self.sockets:
            socket.report_delay()

    def _stop_timing(self) -> None:
        if self._delay:
            self._delay.cancel()
        self._delay = None

    async def _refresh(self) -> None:
        asked = list(self.sockets)
        # Whoever opens many feeds waits for their own, and hardly ever for one that others share.
        caller.set(random.choice(asked).caller)
        await self.read(asked)
        self._stop_timing()
        batch = max(LEAST_BATCH, len(asked) // MOST_BATCHES)
        for number, socket in enumerate(asked, 1):
            if socket in self.sockets:
                self.show(socket)
            if number % batch == 0:
                await asyncio.sleep(BATCH_GAP_SECONDS)
