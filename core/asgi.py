"""ASGI's shapes, for the code that runs before Django or Channels."""

from collections.abc import Awaitable, Callable
from typing import Any

from core.broadcast import Message

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Scope, Receive, Send], Awaitable[None]]

LARGEST_BODY = 8 * 2**20


def header(scope: Scope, name: bytes) -> str:
    joiner = "; " if name == b"cookie" else ","
    return joiner.join(value.decode("latin-1") for key, value in scope["headers"] if key == name)
