"""The worker's side: starts a helper, talks to it, and replaces one that dies or freezes."""

import asyncio
import inspect
import itertools
import logging
import os
import pickle
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from core.asyncio_tasks import spawn
from core.offload.fair_queue import Turn, caller
from core.offload.helpers import link, wire
from core.offload.helpers.wire import LENGTH, NO_REPLY, Call, Reply, Waiting
from core.outages import Unavailable

logger = logging.getLogger(__name__)

WATCH_SECONDS = 1
# Counted in watches, not seconds, so that a worker which was itself held up blames nobody.
MOST_SILENT_WATCHES = 6
MOST_STARTING_WATCHES = 60
MOST_PLACES_GIVEN_UP = link.MOST_THREADS - 32


class HelperEnded(Unavailable):
    pass


class _Asked(NamedTuple):
    reply: asyncio.Future[bytes]
    turn: Turn | None
    deadline: float


class Process:
    """One life of a helper."""

    def __init__(self, name: str, *, niceness: int, connections: int) -> None:
        self.name = name
        self.ready = False
        self.ended = False
        self.asked: dict[int, _Asked] = {}
        self._numbers = itertools.count(1)
        self._unsent: list[bytes] = []
        self._writer: asyncio.StreamWriter | None = None
        self._silent_watches = 0
        ours, theirs = socket.socketpair()
        options = {"line": theirs.fileno(), "niceness": niceness, "connections": connections}
        # -P keeps a `core` in the current directory from hiding ours.
        command = [sys.executable, "-P", "-m", "core.offload.helpers", name]
        search = os.pathsep.join(str(Path(entry).resolve()) for entry in sys.path)
        variables = os.environ | {"PYTHONPATH": search}
        variables.pop("PROMETHEUS_MULTIPROC_DIR", None)  # Only workers count.
        with theirs:
            self.popen = subprocess.Popen(
                [*command, *(f"--{option}={value}" for option, value in options.items())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                env=variables,
            )
        self._serving = spawn(self._serve(ours))

    def call(self, work: bytes, *, turn: Turn | None, seconds: float) -> asyncio.Future[bytes]:
        """Send work, which keeps its turn until it is done, whether or not anyone still waits."""
        number, reply = next(self._numbers), asyncio.get_running_loop().create_future()
        self.asked[number] = _Asked(reply, turn, time.monotonic() + seconds)
        self._send(Call(number, work, caller.get(), at_once=turn is None))
        return reply

    async def ask_at_once(self, work: Callable[[], object]) -> Any:
        """Run something that does not block, ahead of every queue."""
        return wire.unpack(await self.call(pickle.dumps(work), turn=None, seconds=float("inf")))

    def watch(self) -> None:
        self._silent_watches += 1
        if self._silent_watches > (MOST_SILENT_WATCHES if self.ready else MOST_STARTING_WATCHES):
            self._kill("does not answer")
        elif any(time.monotonic() > asked.deadline for asked in self.asked.values()):
            self._kill("has a call past its deadline")  # There is no other way to stop a thread.
        elif self._silent_watches == 1:
            self.call(pickle.dumps(os.getpid), turn=None, seconds=float("inf")).cancel()

    async def stop(self) -> None:
        self.ended = True
        self.popen.kill()  # It keeps nothing that is not in the database.
        await self._serving

    def _kill(self, why: str) -> None:
        logger.error("Helper %s (%s) %s; ending it", self.popen.pid, self.name, why)
        self.popen.kill()

    def _send(self, item: Call | Reply) -> None:
        if self._writer is None:
            self._unsent.append(wire.frame(item))
        elif not self._writer.is_closing():
            self._writer.write(wire.frame(item))

    async def _serve(self, line: socket.socket) -> None:
        reader, self._writer = await asyncio.open_connection(sock=line)
        try:
            self._writer.write(b"".join(self._unsent))
            self._unsent.clear()
            while True:
                (length,) = LENGTH.unpack(await reader.readexactly(LENGTH.size))
                self._hear(pickle.loads(await reader.readexactly(length)))
        except (asyncio.IncompleteReadError, OSError):
            pass
        finally:
            expected, self.ended = self.ended, True
            self._writer.close()
            for number in tuple(self.asked):
                if (reply := self._settle(number)) and expected:
                    reply.cancel()
                elif reply:
                    reply.set_exception(HelperEnded(detail=f"The {self.name} helper ended."))
        status = await asyncio.to_thread(self.popen.wait)
        if not expected:
            logger.error("Helper %s (%s) ended with status %s", self.popen.pid, self.name, status)

    def _settle(self, number: int) -> asyncio.Future[bytes] | None:
        """Free the call's place, and return its reply if somebody still waits for it."""
        reply, turn, _ = self.asked.pop(number)
        if turn:
            turn.release()
        return None if reply.done() else reply

    def _hear(self, item: Call | Reply | Waiting) -> None:
        self.ready, self._silent_watches = True, 0
        if isinstance(item, Reply):
            if reply := self._settle(item.number):
                reply.set_result(item.outcome)
        elif isinstance(item, Waiting):
            if (turn := self.asked[item.number].turn) and not item.begun:
                turn.queue.hold(turn)
            elif turn and len(self.asked) < MOST_PLACES_GIVEN_UP:
                turn.release()
        elif item.number == NO_REPLY:
            # At once, so that a call's broadcasts are heard before its reply.
            try:
                pickle.loads(item.work)()
            except Exception:
                logger.exception("Could not do what the %s helper asked", self.name)
        else:
            spawn(self._answer(item))

    async def _answer(self, call: Call) -> None:
        async def work() -> object:
            caller.set(call.who)
            result = pickle.loads(call.work)()
            return await result if inspect.isawaitable(result) else result

        running = asyncio.ensure_future(work())
        await asyncio.wait([running])
        self._send(Reply(call.number, wire.pack(running.result)))


class Helper:
    """A process that is there whenever it is needed. With `connections`, it has Django."""

    def __init__(self, name: str, *, niceness: int, connections: Callable[[], int] | None = None):
        self.name = name
        self.has_django = connections is not None
        self._niceness = niceness
        self._connections = connections
        self._process: Process | None = None
        helpers.append(self)

    @property
    def running(self) -> Process | None:
        return self._process if self._process and not self._process.ended else None

    @property
    def load(self) -> int:
        return sum(bool(a.turn) for a in self.running.asked.values()) if self.running else 0

    def process(self) -> Process:
        if self._process is None or self._process.ended:
            connections = self._connections() if self._connections else 0
            self._process = Process(self.name, niceness=self._niceness, connections=connections)
        return self._process


helpers: list[Helper] = []
has_django_helpers = False
"""Only the launcher's workers do. Under another ASGI server, ORM work stays on threads."""


def _needed() -> list[Process]:
    """Return the helpers that run, having started those with Django, which take long to start."""
    return [
        helper.process()
        for helper in helpers
        if helper.running or (helper.has_django and has_django_helpers)
    ]


async def start_django_helpers() -> None:
    global has_django_helpers
    has_django_helpers = True
    async with asyncio.timeout(MOST_STARTING_WATCHES * WATCH_SECONDS):
        await asyncio.gather(*(process.ask_at_once(os.getpid) for process in _needed()))


async def watch_helpers() -> None:
    for process in _needed():
        process.watch()


async def ask_django_helpers(work: Callable[[], object], *, seconds: float) -> list[Any]:
    """Return the answers that come in time."""
    processes = [helper.running for helper in helpers if helper.has_django]
    return await _answers([process for process in processes if process], work, seconds)


async def all_answer(*, seconds: float) -> bool:
    # One without Django starts at low priority, when first needed, and nobody waits for it yet.
    starting = {helper.running for helper in helpers if not helper.has_django}
    processes = [process for process in _needed() if process.ready or process not in starting]
    return len(await _answers(processes, os.getpid, seconds)) == len(processes)


async def _answers(
    processes: list[Process], work: Callable[[], object], seconds: float
) -> list[Any]:
    asked = (asyncio.wait_for(process.ask_at_once(work), seconds) for process in processes)
    answers = await asyncio.gather(*asked, return_exceptions=True)
    return [answer for answer in answers if not isinstance(answer, BaseException)]


async def stop_helpers() -> None:
    global has_django_helpers
    has_django_helpers = False
    await asyncio.gather(*(process.stop() for process in _needed()))
