"""What every socket shares: the origin check, JSON framing, limits and the heartbeat."""

import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable
from enum import IntEnum
from typing import Any, ClassVar
from urllib.parse import urlsplit

import orjson
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http.request import split_domain_port, validate_host

from core import broadcast
from core.broadcast import Message
from core.database import DATABASE_AWAY
from core.limits import Allowance
from core.refusals import LARGEST_INTEGER, Refusal, choice_field
from core.tasks import spawn

logger = logging.getLogger(__name__)

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Scope, Receive, Send], Awaitable[None]]

LARGEST_MESSAGE = 1024
MESSAGES_A_SECOND = 60
MESSAGE_BURST = 600
REFUSALS_BEFORE_CLOSING = 200


class Close(IntEnum):
    """Daphne lets an application close only with 1000 or a code from 3000 to 4999."""

    SIGNED_OUT = 4401
    SUSPENDED = 4403
    SILENT = 4408
    TOO_FAST = 4429
    TRY_AGAIN = 4503


def header(scope: Scope, name: bytes) -> str:
    joiner = "; " if name == b"cookie" else ","
    return joiner.join(value.decode("latin-1") for key, value in scope["headers"] if key == name)


def _from_this_site(scope: Scope) -> bool:
    origin, host = header(scope, b"origin").lower(), header(scope, b"host").lower()
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return False
    try:
        return urlsplit(origin).netloc == host or origin in settings.CSRF_TRUSTED_ORIGINS
    except ValueError:
        return False


def guard(application: Application) -> Application:
    """Refuse handshakes from other sites' pages, and for paths that have no socket.

    Channels' validator compares Origin with ALLOWED_HOSTS, so a wildcard there turns it off.
    """

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if _from_this_site(scope):
            try:
                return await application(scope, receive, send)
            except ValueError as error:
                if "No route found" not in str(error):
                    raise
        await receive()
        return await send({"type": "websocket.close"})

    return guarded


def encode(message: Message) -> str:
    return orjson.dumps(message).decode()


def decode(frame: str | None) -> Message:
    """Return the JSON object in a text frame, or refuse it."""
    if frame is None:
        raise Refusal("malformed", "Send JSON in a text frame, not a binary one.")
    if len(frame) > LARGEST_MESSAGE or len(frame.encode()) > LARGEST_MESSAGE:
        raise Refusal("too_large", f"A message may have at most {LARGEST_MESSAGE:,} bytes.")
    try:
        message = orjson.loads(frame.removeprefix("\ufeff"))
    except orjson.JSONDecodeError as error:
        raise Refusal("malformed", f"That is not JSON: {error}.") from None
    if not isinstance(message, dict):
        raise Refusal("malformed", "A message must be a JSON object.")
    return message


class JsonSocket(AsyncWebsocketConsumer):  # type: ignore[misc]
    """A consumer that answers each message of type `x` in `accepts` with its method `on_x`.

    A handler refuses by raising `Refusal`. It hears from other processes through `listen`.
    """

    accepts: ClassVar[tuple[str, ...]] = ("ping",)
    silence_seconds: ClassVar[float] = 15

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The stock loop makes a task and a thread hop for each message, which costs most of
        # the message rate. With one source of events and no connection held, neither is needed.
        self.scope = scope
        self.base_send = send
        self.heard_at = time.monotonic()
        self.closing = False
        self._outbox: deque[Message] = deque()
        self._will_flush = False
        self._listening: list[tuple[str, broadcast.Listener]] = []
        self._allowance = Allowance(rate=MESSAGES_A_SECOND, burst=MESSAGE_BURST)
        self._patience = Allowance(rate=1, burst=REFUSALS_BEFORE_CLOSING)
        await receive()
        await self.accept()
        open_sockets.add(self)
        try:
            await self.answering({}, self.opened())
            while (event := await receive())["type"] == "websocket.receive":
                if not self.closing:
                    await self._handle(event.get("text"))
        finally:
            self.closing = True
            for topic, listener in self._listening:
                broadcast.unsubscribe(topic, listener)
            try:
                await self.answering({}, self.closed())
            finally:
                open_sockets.discard(self)

    async def opened(self) -> None:
        """Prepare for messages. A refusal here should carry a close code."""

    async def closed(self) -> None:
        """Clean up. Called however the socket ended, even if `opened` did not finish."""

    async def on_ping(self, message: Message) -> None:
        self.reply(pong(message))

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

    def _queue(self, event: Message) -> None:
        if not self.closing:
            self._outbox.append(event)
            if not self._will_flush:
                self._will_flush = True
                spawn(self._flush())

    async def _flush(self) -> None:
        while self._outbox:
            try:
                await self.base_send(self._outbox.popleft())
            except Exception as error:  # The peer left, and the disconnect event is on its way.
                logger.debug("Could not send: %r", error)
        self._will_flush = False

    async def _handle(self, frame: str | None) -> None:
        self.heard_at = time.monotonic()
        message: Message = {}
        # Sending the answer from this task spares a new one for every move.
        flushes, self._will_flush = not self._will_flush, True
        await self.answering(message, self._dispatch(frame, message))
        if flushes:
            await self._flush()

    async def _dispatch(self, frame: str | None, message: Message) -> None:
        in_time = self._allowance.take()
        if not in_time and not self._patience.take():
            return self.hang_up(Close.TOO_FAST)
        message.update(decode(frame))
        if not in_time:
            raise Refusal(
                "too_fast", f"Too many messages: the limit is {MESSAGES_A_SECOND} a second."
            )
        await getattr(self, f"on_{choice_field(message, 'type', self.accepts)}")(message)
        return None

    async def answering(self, message: Message, work: Awaitable[None]) -> None:
        """Do the work that a message asked for, and turn a refusal or an outage into an error."""
        try:
            await work
        except Refusal as refusal:
            self.refuse(refusal, message)
        except DATABASE_AWAY as error:
            logger.warning("The database is away: %s", error)
            # Later moves must not overtake this one, so the client resends them all in order.
            away = "The site's database is away. Your game is safe."
            self.refuse(Refusal("unavailable", away, close=Close.TRY_AGAIN), message)

    def refuse(self, refusal: Refusal, cause: Message) -> None:
        self.reply(_error(refusal, cause))
        if refusal.close:
            self.hang_up(Close(refusal.close))


def pong(ping: Message) -> Message:
    sent = ping.get("t")
    return {"type": "pong", "t": sent if isinstance(sent, int | float) else None}


def _error(refusal: Refusal, cause: Message) -> Message:
    error = {"type": "error", "code": refusal.code, "message": refusal.message, **refusal.details}
    if isinstance(game := cause.get("game"), str):
        error["game"] = game
    if type(move_id := cause.get("id")) is int and 0 <= move_id <= LARGEST_INTEGER:
        error["id"] = move_id
    return error


open_sockets: set[JsonSocket] = set()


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
