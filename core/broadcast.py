"""Tell listeners on every worker that something happened.

A process fans a message out to its own listeners directly, and joins a channel-layer group once
for all of them. So a thousand open pages cost one delivery from Redis, and one worker needs no
layer at all. Delivery between processes may fail: a listener treats a message as a prompt, and
checks the database now and then.
"""

import asyncio
import contextlib
import logging
import secrets
from collections import deque
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

from core.asyncio_tasks import spawn
from core.private_apis.channels_layer import on_lost_connection

logger = logging.getLogger(__name__)

Message = dict[str, Any]
Listener = Callable[[Message], None]

MOST_WAITING = 10_000
RETRY_SECONDS = 1.0
REDIS_TIMEOUT_SECONDS = 5.0
_AWAY = "Redis is away: %r"


class _Relay:
    """Carries messages to and from other processes, without ever holding up a sender."""

    def __init__(self, layer: Any) -> None:
        self._layer = layer
        self._origin = secrets.token_hex(8)
        self._outgoing: deque[tuple[str, Message]] = deque(maxlen=MOST_WAITING)
        self._unsettled: set[str] = set()
        self._wake = asyncio.Event()
        self._away = False
        self._fault: BaseException | None = None

    def note_fault(self, fault: BaseException | None) -> None:
        self._fault = fault
        self._wake.set()

    def send(self, topic: str, message: Message) -> None:
        self._outgoing.append((topic, message))
        self._wake.set()

    def settle(self, topic: str) -> None:
        """Join or leave the topic's group, whichever its listeners now call for."""
        self._unsettled.add(topic)
        self._wake.set()

    async def run(self) -> None:
        while True:
            try:
                await self._serve()
            except Exception as error:
                logger.log(logging.DEBUG if self._away else logging.WARNING, _AWAY, error)
                self._away = True
            # Start from nothing: the layer does not know which subscriptions outlived the fault.
            try:
                async with asyncio.timeout(REDIS_TIMEOUT_SECONDS):
                    await self._layer.flush()
            except Exception as error:
                logger.debug("Could not close the channel layer: %r", error)
            await asyncio.sleep(RETRY_SECONDS)
            self._outgoing.clear()

    async def _serve(self) -> None:
        channel = await self._layer.new_channel()
        self._away, self._fault = False, None
        receiver = spawn(self._receive(channel))
        self._unsettled = set(_listeners)
        try:
            while True:
                self._wake.clear()
                if self._fault:
                    raise ConnectionError(self._fault)
                while self._unsettled or self._outgoing:
                    async with asyncio.timeout(REDIS_TIMEOUT_SECONDS):
                        await self._step(channel)
                await self._wake.wait()
        finally:
            receiver.cancel()

    async def _step(self, channel: str) -> None:
        if self._unsettled:
            topic = self._unsettled.pop()
            change = self._layer.group_add if topic in _listeners else self._layer.group_discard
            await change(topic, channel)
        else:
            topic, message = self._outgoing.popleft()
            await self._layer.group_send(topic, _envelope(topic, message, self._origin))

    async def _receive(self, channel: str) -> None:
        while True:
            envelope = await self._layer.receive(channel)
            if envelope["origin"] != self._origin:
                _deliver(envelope["topic"], envelope["message"])


_listeners: dict[str, set[Listener]] = {}
_loop: asyncio.AbstractEventLoop | None = None
_relay: _Relay | None = None
_diversion: Callable[[str, Message], None] | None = None
_held: ContextVar[list[tuple[str, Message]] | None] = ContextVar("held", default=None)


def start() -> None:
    """Make the running loop the one on which this process's listeners are called."""
    global _loop, _relay
    _loop = asyncio.get_running_loop()
    if layer := get_channel_layer():
        _relay = _Relay(layer)
        on_lost_connection(_relay.note_fault)
        spawn(_relay.run())


def divert(carrier: Callable[[str, Message], None]) -> None:
    """Hand all that this process publishes to `carrier`, for another process to publish."""
    global _diversion
    _diversion = carrier


@contextlib.contextmanager
def held_back() -> Iterator[list[tuple[str, Message]]]:
    """Collect what this thread publishes meanwhile, for the caller to publish later."""
    held: list[tuple[str, Message]] = []
    before = _held.set(held)
    try:
        yield held
    finally:
        _held.reset(before)


def subscribe(topic: str, listener: Listener) -> None:
    """Call `listener` on the loop with each message. It must be quick, and must not block."""
    if _relay and topic not in _listeners:
        _relay.settle(topic)
    _listeners.setdefault(topic, set()).add(listener)


def unsubscribe(topic: str, listener: Listener) -> None:
    listeners = _listeners.get(topic, set())
    listeners.discard(listener)
    if not listeners and _listeners.pop(topic, None) is not None and _relay:
        _relay.settle(topic)


def publish(topic: str, message: Message) -> None:
    """Send JSON-like data to the topic's listeners everywhere. Safe from any thread or command."""
    if (held := _held.get()) is not None:
        held.append((topic, message))
    elif _diversion:
        _diversion(topic, message)
    elif _loop:
        _loop.call_soon_threadsafe(publish_on_loop, topic, message)
    elif layer := get_channel_layer():
        try:
            async_to_sync(layer.group_send)(topic, _envelope(topic, message, "command"))
        except Exception as error:
            logger.warning(_AWAY, error)


def publish_on_commit(topic: str, message: Message) -> None:
    transaction.on_commit(lambda: publish(topic, message))


def publish_elsewhere(topic: str, message: Message) -> None:
    """Send to other processes only, for a caller on the loop that has told its own listeners."""
    if _relay:
        _relay.send(topic, message)


def publish_on_loop(topic: str, message: Message) -> None:
    _deliver(topic, message)
    publish_elsewhere(topic, message)


def _envelope(topic: str, message: Message, origin: str) -> Message:
    return {"type": "broadcast", "topic": topic, "origin": origin, "message": message}


def _deliver(topic: str, message: Message) -> None:
    for listener in tuple(_listeners.get(topic, ())):
        try:
            listener(message)
        except Exception:
            logger.exception("A listener to %s failed", topic)
