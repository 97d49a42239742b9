"""Coroutines that run on with nobody awaiting them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NoReturn

from core.database import DATABASE_AWAY

logger = logging.getLogger(__name__)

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
    if isinstance(error, DATABASE_AWAY):
        logger.warning("The database is away: %s", error)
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
