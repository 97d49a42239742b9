"""What a worker and a helper say to each other: pickles, on a socket that only they hold."""

import pickle
import struct
import traceback
from collections.abc import Callable
from typing import Any, NamedTuple

from core.offload.fair_queue import THE_SITE, Caller

LENGTH = struct.Struct("!I")
NO_REPLY = 0


class Call(NamedTuple):
    """Either side may call the other."""

    number: int
    work: bytes  # Pickled apart, so that it fails alone, and a worker passes it on unread.
    who: Caller = THE_SITE
    at_once: bool = False
    """Run it on the thread that reads the socket. It must not block."""


class Reply(NamedTuple):
    number: int
    outcome: bytes


class Waiting(NamedTuple):
    """A call has begun, or ceased, to wait for something that costs the helper nothing."""

    number: int
    begun: bool


def frame(item: Call | Reply | Waiting) -> bytes:
    body = pickle.dumps(item)
    return LENGTH.pack(len(body)) + body


def perform(work: bytes) -> bytes:
    """Call a pickled function, and return what came of it for `unpack`."""
    return pack(lambda: pickle.loads(work)())


def pack(result: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps((result(), None))
    except Exception as error:
        return pickle.dumps((None, _portable(error)))


def unpack(outcome: bytes) -> Any:
    value, error = pickle.loads(outcome)
    if error:
        raise error
    return value


def _portable(error: Exception) -> Exception:
    """Return an error that can be unpickled, with the traceback that pickling drops."""
    trace = "".join(traceback.format_exception(error))
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:
        copy = RuntimeError(repr(error))
    copy.add_note(f"In another process: {trace}")
    return copy
