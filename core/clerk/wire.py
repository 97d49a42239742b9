"""What a worker and its clerk say to each other: pickles, on a socket that only they hold."""

import pickle
import struct
from typing import Any, NamedTuple

LENGTH = struct.Struct("!I")


class Request(NamedTuple):
    number: int
    call: bytes  # Pickled apart, so that a call which cannot be read fails alone.
    is_job: bool


class Answer(NamedTuple):
    number: int
    value: Any = None
    error: Exception | None = None


class Broadcast(NamedTuple):
    topic: str
    message: dict[str, Any]


def frame(item: Request | Answer | Broadcast) -> bytes:
    body = pickle.dumps(item)
    return LENGTH.pack(len(body)) + body
