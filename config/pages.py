"""HTTP requests: taken by a worker, and answered by Django in its pages helper."""

import asyncio
import functools
import io
import time
from typing import NamedTuple

from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import HttpResponseBadRequest
from django.http.response import HttpResponseBase

from config import metrics
from config.views import unavailable
from core import broadcast, pools
from core.addresses import network_of
from core.fair_queue import Caller, caller
from core.outages import Cause, Unavailable, log_outage
from core.sockets import Receive, Scope, Send, header

# Bodies wait in the worker's memory. Past this many bytes of them, only a small one may join.
MOST_WAITING_BYTES = 64 * 2**20
SMALL_BODY = 64 * 2**10

_waiting_bytes = 0


class Page(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: bytes
    route: str = "unknown"
    afterwards: tuple[tuple[str, broadcast.Message], ...] = ()
    """Broadcasts that must not get to the visitor's other tabs before this has."""

    async def send(self, send: Send) -> None:
        await send({"type": "http.response.start", "status": self.status, "headers": self.headers})
        await send({"type": "http.response.body", "body": self.body})


def page_of(response: HttpResponseBase) -> Page:
    headers = [(name.encode("ascii"), value.encode("latin-1")) for name, value in response.items()]
    for cookie in response.cookies.values():
        headers.append((b"Set-Cookie", cookie.output(header="").encode("ascii").strip()))
    body = b"".join(response)
    if "Content-Length" not in response and body:
        headers.append((b"Content-Length", b"%d" % len(body)))
    return Page(response.status_code, headers, body)


@functools.cache
def _handler() -> BaseHandler:
    handler = BaseHandler()
    handler.load_middleware()
    return handler


def respond(scope: Scope, body: bytes) -> Page:
    """Do what Django's ASGI handler does, without its event loop and its thread for each call."""
    signals.request_started.send(sender=BaseHandler, scope=scope)
    try:
        request = ASGIRequest(scope, io.BytesIO(body))
    except (UnicodeError, LookupError, ValueError):
        return page_of(HttpResponseBadRequest("The request's headers cannot be read.\n"))
    response = _handler().get_response(request)
    page = page_of(response)
    with broadcast.held_back() as afterwards:
        response.close()
    route = f"/{request.resolver_match.route}" if request.resolver_match else page.route
    return page._replace(route=route, afterwards=tuple(afterwards))


@functools.cache
def _unavailable(cause: Cause, *, reloads: bool, variant: int) -> Page:
    """Drawn once, since it is sent when there is no time to spare."""
    return page_of(unavailable(cause, reloads=reloads, seconds=5 + variant))


async def _read_body(receive: Receive) -> bytes | None:
    """Return None if the client has gone."""
    chunks = []
    while (event := await receive())["type"] == "http.request":
        chunks.append(event.get("body", b""))
        if not event.get("more_body"):
            return b"".join(chunks)
    return None


async def _ask_django(scope: Scope, body: bytes, receive: Receive) -> Page | None:
    global _waiting_bytes
    if len(body) > SMALL_BODY and _waiting_bytes + len(body) > MOST_WAITING_BYTES:
        raise Unavailable(detail="Too many uploads are waiting.")
    # Unchecked, so it only tells the browsers at one address apart.
    address = network_of((scope.get("client") or [""])[0])
    caller.set(Caller(address, str(hash(header(scope, b"cookie")))))
    plain = {key: scope[key] for key in scope.keys() - {"extensions", "state"}}
    gone = asyncio.ensure_future(receive())
    _waiting_bytes += len(body)
    try:
        return await pools.pages.run_unless(gone, respond, plain, body)
    finally:
        _waiting_bytes -= len(body)
        gone.cancel()


async def _answer(scope: Scope, receive: Receive, send: Send) -> None:
    began = time.perf_counter()
    if (body := await _read_body(receive)) is None:
        return
    try:
        page = await _ask_django(scope, body, receive)
    except Unavailable as outage:
        log_outage(outage)
        # A crowd that is turned away together must not come back together.
        variant = time.monotonic_ns() // 1000 % 5 if outage.cause is Cause.BUSY else 0
        page = _unavailable(outage.cause, reloads=scope["method"] == "GET", variant=variant)
    if page:
        await page.send(send)
        for topic, message in page.afterwards:
            broadcast.publish_on_loop(topic, message)
        metrics.requests.labels(page.route, page.status).inc()
        metrics.request_seconds.observe(time.perf_counter() - began)


async def pages(scope: Scope, receive: Receive, send: Send) -> None:
    # Daphne cancels a request whose client has gone, but a sign-out must still close the sockets.
    await asyncio.shield(_answer(scope, receive, send))
