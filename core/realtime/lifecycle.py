"""What a worker does beside answering requests."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from core import broadcast, jobs
from core.asgi import Application, Receive, Scope, Send
from core.asyncio_tasks import every, spawn
from core.offload import pools
from core.offload.helpers.process import WATCH_SECONDS, watch_helpers
from core.realtime import memory, quotas
from core.realtime.consumers import (
    Close,
    close_silent_sockets,
    open_sockets,
    read_behind_slow_handlers,
)

STOP_SECONDS = 5

_repeated: list[tuple[float, Callable[[], Awaitable[None]]]] = [
    (1, close_silent_sockets),
    (0.25, read_behind_slow_handlers),
    (quotas.KEPT_SECONDS, quotas.forget_unused),
    (WATCH_SECONDS, watch_helpers),
    (jobs.TICK_SECONDS, jobs.run_due_jobs),
    (memory.CHECK_SECONDS, memory.collect_after_a_crowd),
]
_tasks: list[asyncio.Task[None]] = []


def in_every_worker(seconds: float, work: Callable[[], Awaitable[None]]) -> None:
    """Repeat work on each worker's loop. Work to be done just once is a `jobs.periodic`."""
    _repeated.append((seconds, work))


async def start() -> None:
    if not _tasks:
        pools.start()
        broadcast.start()
        _tasks.extend(spawn(every(seconds, work)) for seconds, work in _repeated)


async def stop() -> None:
    """Send every client off to reconnect, and wait for the sockets' last writes."""
    for task in _tasks:
        task.cancel()
    deadline = time.monotonic() + STOP_SECONDS
    while open_sockets and time.monotonic() < deadline:
        for socket in open_sockets:
            socket.hang_up(Close.TRY_AGAIN)
        await asyncio.sleep(0.02)


def with_background(application: Application) -> Application:
    """Start with the first connection if nobody did sooner: Daphne sends no lifespan events."""

    async def started(scope: Scope, receive: Receive, send: Send) -> None:
        await start()
        await application(scope, receive, send)

    return started
