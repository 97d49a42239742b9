"""The helper's side: takes calls from its worker, and makes calls on it."""

import contextlib
import itertools
import pickle
import socket
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from functools import partial
from typing import Any

from core.offload.fair_queue import caller
from core.offload.helpers import wire
from core.offload.helpers.wire import LENGTH, NO_REPLY, Call, Reply, Waiting

# The worker's pools bound the calls that run. This is for those that only wait.
MOST_THREADS = 256

_running: ContextVar[int | None] = ContextVar("running", default=None)


class Link:
    def __init__(self, line: socket.socket) -> None:
        self._line = line
        self._incoming = line.makefile("rb")
        self._sending = threading.Lock()
        self._numbers = itertools.count(1)
        self._asked: dict[int, Future[bytes]] = {}

    def serve(self) -> None:
        """Return when the worker's end closes."""
        threads = ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="call")
        while item := self._read():
            if isinstance(item, Reply):
                self._asked.pop(item.number).set_result(item.outcome)
            elif item.at_once:
                copy_context().run(self._answer, item)
            else:
                threads.submit(copy_context().run, self._answer, item)

    def ask(self, work: Callable[..., object], /, *args: object) -> Any:
        """Run a function on the worker's loop, awaited if it is a coroutine, and wait for it."""
        call = Call(next(self._numbers), pickle.dumps(partial(work, *args)), caller.get())
        reply = self._asked[call.number] = Future()
        self.send(call)
        return wire.unpack(reply.result())

    def tell(self, work: Callable[..., object], /, *args: object) -> None:
        self.send(Call(NO_REPLY, pickle.dumps(partial(work, *args))))

    def send(self, item: Call | Reply | Waiting) -> None:
        data = wire.frame(item)
        with self._sending, contextlib.suppress(OSError):  # The worker has gone.
            self._line.sendall(data)

    def _read(self) -> Call | Reply | None:
        try:
            head = self._incoming.read(LENGTH.size)
            length = LENGTH.unpack(head)[0] if len(head) == LENGTH.size else 0
            body = self._incoming.read(length)
        except OSError:
            return None
        return pickle.loads(body) if length and len(body) == length else None

    def _answer(self, call: Call) -> None:
        caller.set(call.who)
        _running.set(call.number)
        self.send(Reply(call.number, wire.perform(call.work)))


worker: Link | None = None
"""The link to this process's worker, if it is a helper."""


@contextlib.contextmanager
def place_given_up() -> Iterator[None]:
    """Let the pool start another call while this one waits."""
    if worker is None or (number := _running.get()) is None:
        yield
        return
    outer = _running.set(None)  # A wait inside a wait changes nothing.
    worker.send(Waiting(number, begun=True))
    try:
        yield
    finally:
        worker.send(Waiting(number, begun=False))
        _running.reset(outer)
