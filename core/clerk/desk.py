"""The worker's side: hands work to the clerk, and replaces a clerk that dies."""

import asyncio
import itertools
import logging
import pickle
import socket
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, ParamSpec, TypeVar

from django.db import OperationalError

from core import broadcast
from core.clerk.wire import LENGTH, Answer, Broadcast, Request, frame
from core.database import on_a_thread
from core.tasks import spawn

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

RETRY_SECONDS = 1


class _Clerk:
    def __init__(self) -> None:
        self._socket, theirs = socket.socketpair()
        self._numbers = itertools.count()
        self._asked: dict[int, asyncio.Future[Any]] = {}
        self.ready = False
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "core.clerk.process", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
            )

    def ask(self, call: Callable[[], T], *, is_job: bool) -> asyncio.Future[T]:
        number = next(self._numbers)
        self._writer.write(frame(Request(number, pickle.dumps(call), is_job)))
        answer = self._asked[number] = asyncio.get_running_loop().create_future()
        return answer

    async def serve(self, opened: asyncio.Event) -> None:
        """Pass on what the process says, until it ends or this is cancelled."""
        reader, self._writer = await asyncio.open_connection(sock=self._socket)
        try:
            await reader.readexactly(1)
            self.ready = True
            opened.set()
            while True:
                (length,) = LENGTH.unpack(await reader.readexactly(LENGTH.size))
                self._hear(pickle.loads(await reader.readexactly(length)))
        except (asyncio.IncompleteReadError, OSError):
            # As when a connection is cut: the work may or may not have been committed.
            for number in tuple(self._asked):
                self._hear(Answer(number, error=OperationalError("The clerk ended.")))
        finally:
            self.ready = False
            opened.set()
            self._writer.close()
            for answer in self._asked.values():
                answer.cancel()

    def _hear(self, item: Answer | Broadcast) -> None:
        if isinstance(item, Broadcast):
            broadcast.publish_on_loop(*item)
        elif not (answer := self._asked.pop(item.number)).done():
            if item.error:
                answer.set_exception(item.error)
            else:
                answer.set_result(item.value)


_clerk: _Clerk | None = None
_keeping: asyncio.Task[None] | None = None


async def _keep_a_clerk(opened: asyncio.Event) -> None:
    global _clerk
    while True:
        _clerk = _Clerk()
        await _clerk.serve(opened)
        status = await asyncio.to_thread(_clerk.process.wait)
        logger.error("Clerk %s ended with status %s; starting another", _clerk.process.pid, status)
        await asyncio.sleep(RETRY_SECONDS)


async def start() -> None:
    global _keeping
    opened = asyncio.Event()
    _keeping = spawn(_keep_a_clerk(opened))
    _keeping.add_done_callback(lambda _: opened.set())
    await opened.wait()


async def stop() -> None:
    if _keeping and _clerk:
        _keeping.cancel()
        await asyncio.to_thread(_clerk.process.wait)


async def _run(call: Callable[[], T], *, is_job: bool) -> T:
    if _clerk and _clerk.ready:
        return await _clerk.ask(call, is_job=is_job)
    return await asyncio.wrap_future(on_a_thread(call, is_job=is_job))


async def in_clerk(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Run ORM code in the clerk, or on a thread here while there is none.

    The work and its result must be picklable. It may broadcast, but must not use the cache, which
    without Redis is each process's own.
    """
    return await _run(partial(work, *args, **kwargs), is_job=False)


async def job_in_clerk(work: Callable[[], object]) -> None:
    """As `in_clerk`, on threads where a long job keeps no player waiting."""
    await _run(work, is_job=True)
