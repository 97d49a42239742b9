"""The bound on a pool's threads, kept where they run.

A worker that is busy with moves is slow to hand out the next call, so some are sent ahead, and wait
here.
"""

import contextlib
import threading
from collections.abc import Iterator
from contextvars import ContextVar


class Places:
    def __init__(self, count: int) -> None:
        self._free = count
        self._changed = threading.Condition()

    @contextlib.contextmanager
    def taken(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._free > 0)
            self._free -= 1
        token = _held.set(self)
        try:
            yield
        finally:
            _held.reset(token)
            self.add(1)

    def add(self, count: int) -> None:
        with self._changed:
            self._free += count
            self._changed.notify()


_held: ContextVar[Places | None] = ContextVar("held", default=None)


@contextlib.contextmanager
def given_up() -> Iterator[None]:
    """Free this call's place. It is taken back without waiting, since the call may hold locks."""
    if (places := _held.get()) is None:
        yield
        return
    token = _held.set(None)
    places.add(1)
    try:
        yield
    finally:
        places.add(-1)
        _held.reset(token)
