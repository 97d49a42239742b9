"""Coroutines that run on with nobody awaiting them."""

import asyncio
import functools
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NoReturn, TypeVar

from core.outages import Unavailable, log_outage

logger = logging.getLogger(__name__)

T = TypeVar("T")
Ask = Callable[[], Coroutine[Any, Any, T]]

# The loop holds its tasks only weakly.
_running: set[asyncio.Task[None]] = set()


def spawn(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    """Start `work` in the background, and log it if it fails."""
    task = asyncio.get_running_loop().create_task(work)
    _running.add(task)
    task.add_done_callback(_finished)
    return task


def _finished(task: asyncio.Task[None]) -> None:
    _running.discard(task)
    if not task.cancelled() and (error := task.exception()):
        _report(error)


def _report(error: BaseException) -> None:
    if isinstance(error, Unavailable):
        log_outage(error)
    else:
        logger.error("Background work failed", exc_info=error)


async def every(seconds: float, work: Callable[[], Awaitable[None]]) -> NoReturn:
    """Repeat `work` in this process, whatever it raises."""
    while True:
        await asyncio.sleep(seconds)
        try:
            await work()
        except Exception as error:
            _report(error)


def shared(*, gap_seconds: float) -> Callable[[Ask[T]], Ask[T]]:
    """Let all who ask at once share one run, which begins at least a gap after the last began."""

    def decorate(work: Ask[T]) -> Ask[T]:
        running: asyncio.Task[T] | None = None
        next_at = 0.0

        async def in_its_time() -> T:
            nonlocal next_at
            await asyncio.sleep(next_at - time.monotonic())
            next_at = time.monotonic() + gap_seconds
            return await work()

        @functools.wraps(work)
        async def ask() -> T:
            nonlocal running
            loop = asyncio.get_running_loop()
            if running is None or running.done() or running.get_loop() is not loop:
                running = loop.create_task(in_its_time())
            return await asyncio.shield(running)

        return ask

    return decorate
