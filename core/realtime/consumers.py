"""What every socket shares: one message at a time, its limits, and the heartbeat."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable
from enum import IntEnum
from typing import ClassVar, NamedTuple

from core import broadcast
from core.addresses import network_of
from core.asgi import Receive, Send, header
from core.asyncio_tasks import spawn
from core.broadcast import Message
from core.db import probe
from core.offload.fair_queue import Caller, caller, caller_of
from core.outages import Unavailable, log_outage
from core.private_apis.channels_consumer import OwnLoopConsumer
from core.ratelimits import TokenBucket
from core.realtime import quotas
from core.realtime.frames import decode, encode, error_message, pong
from core.refusals import Refusal, choice_field

logger = logging.getLogger(__name__)

MESSAGES_A_SECOND = 60
MESSAGE_BURST = 600
REFUSALS_BEFORE_CLOSING = 200
# A frame that is too large counts as one refusal for each this many of its characters.
REFUSAL_SIZE = 12_000
MOST_UNHANDLED = 1_000
SLOW_HANDLER_SECONDS = 1

_TOO_FAST = (
    f"Too many messages: the limit is {MESSAGES_A_SECOND} a second, "
    f"and {quotas.MESSAGES_A_SECOND} for all your tabs."
)


class Close(IntEnum):
    """Daphne lets an application close only with 1000 or a code from 3000 to 4999."""

    SIGNED_OUT = 4401
    SUSPENDED = 4403
    SILENT = 4408
    TOO_FAST = 4429
    TRY_AGAIN = 4503


class _Arrival(NamedTuple):
    """A frame that has been read. One that is refused keeps its place, but not its text."""

    message: Message
    refusal: Refusal | None = None


class JsonConsumer(OwnLoopConsumer):
    """A consumer that answers each message of type `x` in `accepts` with its method `on_x`.

    Messages are handled one at a time, in order. A handler refuses by raising `Refusal`. It hears
    from other processes through `listen`.
    """

    accepts: ClassVar[tuple[str, ...]] = ("ping",)
    silence_seconds: ClassVar[float] = 15

    quota: quotas.Quota | None = None
    """Shared with the visitor's other sockets."""
    _reading: asyncio.Task[None] | None = None
    _connected = True
    _has_account = False

    async def run(self, receive: Receive, send: Send) -> None:
        scope, self._send = self.scope, send
        self.address = network_of((scope.get("client") or [""])[0])
        self.caller = caller_of(self.address, header(scope, b"cookie"))
        self.heard_at = time.monotonic()
        self.closing = False
        self._receive = receive
        self._inbox: list[_Arrival] = []
        self._outbox: deque[Message] = deque()
        self._flushing = False
        self._listening: list[tuple[str, broadcast.Listener]] = []
        self._quotas: dict[str, quotas.Quota] = {}
        self._messages = TokenBucket(rate=MESSAGES_A_SECOND, burst=MESSAGE_BURST)
        self._patience = TokenBucket(rate=1, burst=REFUSALS_BEFORE_CLOSING)
        caller.set(self.caller)
        await receive()
        await self.accept()
        open_sockets.add(self)
        try:
            await self._attend({}, self._open())
            while self._inbox or self._connected:
                arrival = self._inbox.pop(0) if self._inbox else self._read(await receive())
                if arrival and not self.closing:
                    await self._attend(arrival.message, self._dispatch(arrival))
        finally:
            self.closing = True
            for topic, listener in self._listening:
                broadcast.unsubscribe(topic, listener)
            for quota in self._quotas.values():
                quota.leave()
            try:
                await self.answering({}, self.closed())
            finally:
                open_sockets.discard(self)

    async def opened(self) -> None:
        """Prepare for messages. A refusal here should carry a close code."""

    async def closed(self) -> None:
        """Clean up. Called however the socket ended, even if `opened` did not finish."""

    async def on_ping(self, message: Message) -> None:
        self.answer_ping(message)

    def answer_ping(self, message: Message) -> None:
        """It may be called while another message is being handled."""
        self.reply(pong(message))

    def count_as(self, visitor_key: str, *, is_guest: bool) -> None:
        """Share one visitor's limits and turns. An account does not count against its address."""
        self.quota = self._enter(visitor_key, quotas.SOCKETS_A_VISITOR, "You have")
        self.caller = Caller(self.address, visitor_key)
        caller.set(self.caller)
        self._has_account = not is_guest

    def listen(self, topic: str, listener: broadcast.Listener) -> None:
        """Subscribe until the socket closes."""
        self._listening.append((topic, listener))
        broadcast.subscribe(topic, listener)

    def reply(self, message: Message) -> None:
        self.post(encode(message))

    def post(self, text: str) -> None:
        """Queue an encoded message. This never waits, so a slow reader slows nobody."""
        self._queue({"type": "websocket.send", "text": text})

    def hang_up(self, code: Close) -> None:
        self._queue({"type": "websocket.close", "code": int(code)})
        self.closing = True

    async def _open(self) -> None:
        # Apart from the guests, who would otherwise shut out the accounts at their address.
        arriving = f"arriving at {self.address}"
        self._enter(arriving, quotas.GUEST_SOCKETS_AN_ADDRESS, "Your network has")
        await self.opened()
        self._quotas.pop(arriving).leave()
        if not self._has_account:
            self._enter(self.address, quotas.GUEST_SOCKETS_AN_ADDRESS, "Your network's guests have")

    def _enter(self, key: str, most: int, who_has: str) -> quotas.Quota:
        if (quota := quotas.enter(key, most_sockets=most)) is None:
            reason = f"{who_has} {most:,} connections open, which is the limit. Close some tabs."
            raise Refusal("too_many", reason, close=Close.TOO_FAST)
        self._quotas[key] = quota
        return quota

    def _queue(self, event: Message) -> None:
        if not self.closing:
            if not self._outbox:
                # A handler that ends now sends its answer itself, which spares a task for a move.
                asyncio.get_running_loop().call_soon(self._flush_what_is_left)
            self._outbox.append(event)

    def _flush_what_is_left(self) -> None:
        if self._outbox and not self._flushing:
            spawn(self._flush())

    async def _flush(self) -> None:
        if self._flushing:
            return
        self._flushing = True
        while self._outbox:
            try:
                await self._send(self._outbox.popleft())
            except Exception as error:  # The peer left, and the disconnect event is on its way.
                logger.debug("Could not send: %r", error)
        self._flushing = False

    def _read(self, event: Message) -> _Arrival | None:
        if event["type"] != "websocket.receive":
            self._connected = False
            return None
        self.heard_at = time.monotonic()
        frame = event.get("text")
        in_time = self._messages.take() and (self.quota is None or self.quota.messages.take())
        offences = (not in_time) + len(frame or event.get("bytes") or "") // REFUSAL_SIZE
        if offences and not all(self._patience.take() for _ in range(offences)):
            self.hang_up(Close.TOO_FAST)
        if self.closing:
            return None
        try:
            message = decode(frame)
        except Refusal as refusal:
            # A new one, without the traceback that holds the frame.
            return _Arrival({}, Refusal(refusal.code, refusal.message))
        return _Arrival(message, None if in_time else Refusal("too_fast", _TOO_FAST))

    async def _attend(self, message: Message, work: Awaitable[None]) -> None:
        _handling_since[self] = time.monotonic()
        try:
            await self.answering(message, work)
        finally:
            del _handling_since[self]
            if self._reading:
                self._reading.cancel()
                self._reading = None
        await self._flush()

    def read_behind_handler(self) -> None:
        if self._reading is None:
            self._reading = spawn(self._read_ahead())

    async def _read_ahead(self) -> None:
        """Answer pings, so that neither end takes the other for dead, and keep the rest."""
        while self._connected:
            if (arrival := self._read(await self._receive())) is None:
                continue
            # During an outage, a pong would tell the page that all is well.
            is_ping = arrival.message.get("type") == "ping" and not arrival.refusal
            if is_ping and not probe.has_just_failed():
                self.answer_ping(arrival.message)
            elif len(self._inbox) < MOST_UNHANDLED:
                self._inbox.append(arrival)
            else:
                self.hang_up(Close.TOO_FAST)

    async def _dispatch(self, arrival: _Arrival) -> None:
        message, refusal = arrival
        if refusal:
            raise refusal
        await getattr(self, f"on_{choice_field(message, 'type', self.accepts)}")(message)

    async def answering(self, message: Message, work: Awaitable[None]) -> None:
        """Do the work that a message asked for, and turn a refusal or an outage into an error."""
        try:
            await work
        except Refusal as refusal:
            self.refuse(refusal, message)
        except Unavailable as outage:
            log_outage(outage)
            # Later moves must not overtake this one, so the client resends them all in order.
            notice = f"{outage.cause.value} Your game is safe."
            self.refuse(Refusal("unavailable", notice, close=Close.TRY_AGAIN), message)

    def refuse(self, refusal: Refusal, cause: Message) -> None:
        self.reply(error_message(refusal, cause))
        if refusal.close:
            self.hang_up(Close(refusal.close))


open_sockets: set[JsonConsumer] = set()
_handling_since: dict[JsonConsumer, float] = {}


async def read_behind_slow_handlers() -> None:
    """Only these get a second task. For the others, a ping is answered in its order."""
    slow = time.monotonic() - SLOW_HANDLER_SECONDS
    for socket, since in _handling_since.items():
        if since < slow:
            socket.read_behind_handler()


async def close_silent_sockets() -> None:
    """Daphne takes most of a minute to notice a dead peer."""
    now = time.monotonic()
    for socket in open_sockets:
        if now - socket.heard_at > socket.silence_seconds:
            socket.hang_up(Close.SILENT)


def visitor_topic(key: str) -> str:
    return f"visitor.{key}"


def close_sockets(key: str, code: Close) -> None:
    """Close a visitor's sockets on every worker. Call it after the commit."""
    broadcast.publish(visitor_topic(key), {"close": int(code)})
