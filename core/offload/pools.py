"""Where work runs. A pool is a fair queue in front of some places in helper processes.

Work and its result must be picklable. In a helper without Django it must need none.
"""

import asyncio
import contextlib
import pickle
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial
from typing import Any, ParamSpec, TypeVar

from asgiref.sync import async_to_sync
from django.db import connection

from core.db import connections, probe
from core.offload.fair_queue import FairQueue, Turn, caller
from core.offload.helpers import link, process, wire
from core.offload.helpers.process import Helper, HelperEnded
from core.offload.places import Places, given_up
from core.outages import Unavailable

LOOP_CHECK_SECONDS = 0.5

P = ParamSpec("P")
T = TypeVar("T")

POOLS: dict[str, "Pool"] = {}

_threads = ThreadPoolExecutor(link.MOST_THREADS, thread_name_prefix="call")
_loop: asyncio.AbstractEventLoop | None = None


class Pool:
    """Raises `Unavailable` past `most_waiting` calls, `wait_seconds` in the queue, or
    `run_seconds` at work. `sent_ahead` more calls than there are places may wait in the helper.
    """

    def __init__(
        self,
        name: str,
        helpers: Sequence[Helper],
        *,
        places: int = 0,
        sent_ahead: int = 0,
        most_waiting: int,
        wait_seconds: float,
        run_seconds: float = 120,
    ) -> None:
        self.name = name
        places = places or len(helpers)
        self.queue = FairQueue(places=places, sent_ahead=sent_ahead, most_waiting=most_waiting)
        self.places = Places(places)
        self._helpers = helpers
        self._has_django = helpers[0].has_django
        self._wait_seconds = wait_seconds
        self._run_seconds = run_seconds
        POOLS[name] = self

    async def run(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: T = await _unpacked(await self.run_pickled(self._pickled(work, *args, **kwargs)))
        return result

    async def run_unless(
        self, unwanted: asyncio.Future[Any], work: Callable[..., T], /, *args: object
    ) -> T | None:
        """As `run`, but leave the queue, and return None, if `unwanted` is done before the turn."""
        turn = self.queue.join(caller.get())
        unwanted.add_done_callback(lambda _: None if turn.granted.done() else turn.release())
        try:
            result: T = await _unpacked(await self._take(turn, self._pickled(work, *args)))
        except asyncio.CancelledError:
            if not (unwanted.done() and turn.granted.cancelled()):
                raise
            return None
        return result

    def run_blocking(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """As `run`, for a view, a service or a job. A command, having no worker, does it itself."""
        if not _has_worker() or _is_on_a_loop():
            return work(*args, **kwargs)
        call = self._pickled(work, *args, **kwargs)
        with waiting():
            result: T = wire.unpack(in_worker(_run_pickled, self.name, call))
        return result

    async def run_pickled(self, call: bytes) -> bytes:
        try:
            return await self._take(self.queue.join(caller.get()), call)
        except HelperEnded:
            if self._has_django:  # It may have been committed.
                raise
            return await self._take(self.queue.join(caller.get()), call)

    def _pickled(self, work: Callable[..., object], /, *args: Any, **kwargs: Any) -> bytes:
        if self._has_django:
            return pickle.dumps(partial(_in_a_place, self.name, work, *args, **kwargs))
        return pickle.dumps(partial(work, *args, **kwargs))

    async def _take(self, turn: Turn, call: bytes) -> bytes:
        try:
            await self._wait(turn.granted, self._wait_seconds)
            reply = self._send(call, turn)
        except BaseException:
            turn.release()
            raise
        try:
            return await self._wait(reply, self._run_seconds)
        finally:
            reply.cancel()

    def _send(self, call: bytes, turn: Turn) -> asyncio.Future[bytes]:
        if process.has_django_helpers or not self._has_django:
            helper = min(self._helpers, key=lambda helper: helper.load)
            return helper.process().call(call, turn=turn, seconds=self._run_seconds)
        reply = asyncio.wrap_future(_threads.submit(copy_context().run, wire.perform, call))
        reply.add_done_callback(lambda _: turn.release())
        return reply

    async def _wait(self, future: asyncio.Future[T], seconds: float) -> T:
        if self._has_django:
            return await probe.while_database_answers(future, seconds=seconds)
        if not (future.done() or (await asyncio.wait([future], timeout=seconds))[0]):
            raise Unavailable(detail=f"Work waited {seconds} seconds for the {self.name} pool.")
        return future.result()


def _in_a_place(name: str, work: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
    with POOLS[name].places.taken():
        return connections.releasing_connection(work, *args, **kwargs)


async def _unpacked(outcome: bytes) -> Any:
    try:
        return wire.unpack(outcome)
    except Unavailable as outage:
        raise await probe.diagnose(outage) from None


async def _run_pickled(name: str, call: bytes) -> bytes:
    return await POOLS[name].run_pickled(call)


def start() -> None:
    """Make the running loop the one that this process's threads hand work to."""
    global _loop
    _loop = asyncio.get_running_loop()


def _has_worker() -> bool:
    return link.worker is not None or (_loop is not None and _loop.is_running())


def _is_on_a_loop() -> bool:
    """As Django's `acheck_password` is. To wait there for the loop would be to wait for ever."""
    try:
        return asyncio.get_running_loop() is _loop
    except RuntimeError:
        return False


def in_worker(work: Callable[..., Any], /, *args: object) -> Any:
    """Run a coroutine function on the worker's loop, from a helper or a thread, and wait."""
    if link.worker:
        return link.worker.ask(work, *args)
    if _loop and _loop.is_running():
        loop = _loop
        answer = asyncio.run_coroutine_threadsafe(work(*args), loop)
        # Another ASGI server stops its loop unannounced, and then waits for this thread to end.
        while not wait([answer], timeout=LOOP_CHECK_SECONDS).done:
            if not loop.is_running():
                raise Unavailable(detail="The server stopped while work was waiting for it.")
        return answer.result()
    return async_to_sync(work)(*args)


@contextlib.contextmanager
def waiting() -> Iterator[None]:
    """Wait for something slow without keeping a pool's place or a connection from others."""
    if not connection.in_atomic_block:
        connection.close()
    with given_up(), link.place_given_up():
        yield


def _solvers(name: str, *, count: int, niceness: int) -> list[Helper]:
    return [Helper(name, niceness=niceness) for _ in range(count)]


_games = [Helper("games", niceness=2, connections=lambda: connections.GAME_CONNECTIONS)]
_pages = [Helper("pages", niceness=5, connections=connections.page_connections)]

play = Pool("play", _games, places=3, sent_ahead=12, most_waiting=5_000, wait_seconds=30)
"""What running games need: reading a log, ending a game, storing heartbeats."""
admission = Pool("admission", _games, places=3, sent_ahead=12, most_waiting=2_000, wait_seconds=20)
"""Identifying sockets, starting games and acting in rooms."""
jobs = Pool("jobs", _games, places=3, most_waiting=100, wait_seconds=600, run_seconds=3600)

pages = Pool("pages", _pages, places=3, most_waiting=500, wait_seconds=30)
feeds = Pool("feeds", _pages, places=2, most_waiting=2_000, wait_seconds=30)
"""What is drawn for sockets: leaderboards, rooms and the lobby."""
parallel_jobs = Pool(
    "parallel jobs", _pages, places=2, most_waiting=100, wait_seconds=600, run_seconds=3600
)

# Apart, so that a huge board or a review never runs ahead of an ordinary one, or of a first click.
# A page may wait for one of these, so its wait and its run together end before a page's run does.
boards = Pool(
    "boards",
    _solvers("boards", count=2, niceness=2),
    most_waiting=500,
    wait_seconds=20,
    run_seconds=50,
)
large_boards = Pool(
    "large boards",
    _solvers("large-boards", count=2, niceness=10),
    most_waiting=100,
    wait_seconds=60,
    run_seconds=50,
)
reviews = Pool(
    "reviews",
    _solvers("reviews", count=2, niceness=15),
    most_waiting=150,  # Several classes at one lesson. Each holds one of the pages' threads.
    wait_seconds=30,
    run_seconds=50,
)
"""The trainer's work too: a puzzle can take as long as a hundred first clicks."""
large_reviews = Pool(
    "large reviews",
    _solvers("large-reviews", count=2, niceness=15),
    most_waiting=20,
    wait_seconds=30,
    run_seconds=80,
)
imports = Pool(
    "imports",
    [Helper("imports", niceness=15)],
    places=2,
    most_waiting=20,
    wait_seconds=15,
    run_seconds=50,
)
"""Replay files. Each place starts a throwaway process for each file."""
passwords = Pool(
    "passwords",
    [Helper("passwords", niceness=9)],
    most_waiting=100,
    wait_seconds=30,
    run_seconds=50,
)
