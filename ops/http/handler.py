"""HTTP requests: taken by a worker, and answered by Django in its pages helper."""

import asyncio
import functools
import time
from typing import NamedTuple

from django.http import HttpResponse, HttpResponseBadRequest
from django.http.response import HttpResponseBase

from branding.current import CurrentBranding, last_known
from core import broadcast
from core.addresses import network_of
from core.asgi import Receive, Scope, Send, header
from core.offload import pools
from core.offload.fair_queue import caller, caller_of
from core.outages import Cause, Unavailable, log_outage
from core.private_apis import django_http
from core.ratelimits import TokenBucket
from ops.http.views import unavailable
from ops.monitoring import metrics

# Bodies wait in the worker's memory. Past this many bytes of them, only a small one may join.
MOST_WAITING_BYTES = 64 * 2**20
SMALL_BODY = 64 * 2**10
# Each is copied several times on the event loop.
LARGE_BODIES_A_MINUTE = 20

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


def respond(scope: Scope, body: bytes) -> Page:
    try:
        request = django_http.start_request(scope, body)
    except (UnicodeError, LookupError, ValueError):
        return page_of(HttpResponseBadRequest("The request's headers cannot be read.\n"))
    response = django_http.get_response(request)
    page = page_of(response)
    with broadcast.held_back() as afterwards:
        response.close()
    route = f"/{request.resolver_match.route}" if request.resolver_match else page.route
    return page._replace(route=route, afterwards=tuple(afterwards))


@functools.lru_cache(maxsize=32)
def _unavailable(cause: Cause, _branding: CurrentBranding, *, reloads: bool, variant: int) -> Page:
    """Drawn once for each branding, since it is sent when there is no time to spare."""
    return page_of(unavailable(cause, reloads=reloads, seconds=5 + variant))


@functools.lru_cache(maxsize=1024)
def _large_bodies_of(address: str) -> TokenBucket:
    return TokenBucket(rate=LARGE_BODIES_A_MINUTE / 60, burst=LARGE_BODIES_A_MINUTE)


def _too_many_uploads() -> Page:
    limit = f"{LARGE_BODIES_A_MINUTE} requests of over {SMALL_BODY // 2**10} KiB a minute"
    text = f"An address may send {limit}. Wait a minute, then try again.\n"
    return page_of(HttpResponse(text, status=429, content_type="text/plain; charset=utf-8"))


async def _read_body(receive: Receive) -> list[bytes] | None:
    """Return None if the client has gone."""
    chunks = []
    while (event := await receive())["type"] == "http.request":
        chunks.append(event.get("body", b""))
        if not event.get("more_body"):
            return chunks
    return None


async def _ask_django(scope: Scope, chunks: list[bytes], receive: Receive) -> Page | None:
    global _waiting_bytes
    address = network_of((scope.get("client") or [""])[0])
    if (size := sum(map(len, chunks))) > SMALL_BODY:
        if not _large_bodies_of(address).take():
            return _too_many_uploads()
        if _waiting_bytes + size > MOST_WAITING_BYTES:
            raise Unavailable(detail="Too many uploads are waiting.")
    caller.set(caller_of(address, header(scope, b"cookie")))
    plain = {key: scope[key] for key in scope.keys() - {"extensions", "state"}}
    gone = asyncio.ensure_future(receive())
    _waiting_bytes += size
    try:
        return await pools.pages.run_unless(gone, respond, plain, b"".join(chunks))
    finally:
        _waiting_bytes -= size
        gone.cancel()


async def _answer(scope: Scope, receive: Receive, send: Send) -> None:
    began = time.perf_counter()
    if (chunks := await _read_body(receive)) is None:
        return
    try:
        page = await _ask_django(scope, chunks, receive)
    except Unavailable as outage:
        log_outage(outage)
        # A crowd that is turned away together must not come back together.
        variant = time.monotonic_ns() // 1000 % 5 if outage.cause is Cause.BUSY else 0
        reloads = scope["method"] == "GET"
        page = _unavailable(outage.cause, last_known(), reloads=reloads, variant=variant)
    if page:
        await page.send(send)
        for topic, message in page.afterwards:
            broadcast.publish_on_loop(topic, message)
        metrics.requests.labels(page.route, page.status).inc()
        metrics.request_seconds.observe(time.perf_counter() - began)


async def pages(scope: Scope, receive: Receive, send: Send) -> None:
    # Daphne cancels a request whose client has gone, but a sign-out must still close the sockets.
    await asyncio.shield(_answer(scope, receive, send))
