"""Takes the client's address and scheme from a trusted proxy, and from nobody else.

This runs for every request on the event loop, so it uses no database and no template.
"""

from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings

from core.asgi import Application, Receive, Scope, Send, header
from ops.http import charsets, proxy_faults

FORWARDING_HEADERS = (b"x-forwarded-", b"forwarded", b"x-real-ip")
PROBES = ("/healthz", "/metrics")


def _address(text: str) -> IPv4Address | IPv6Address | None:
    text = text.strip()
    if text.startswith("[") or text.count(":") == 1:  # Some proxies add the port.
        text = text.lstrip("[").split("]" if "]" in text else ":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _is_trusted(address: IPv4Address | IPv6Address) -> bool:
    return any(address in network for network in settings.TRUSTED_PROXIES)


def as_the_client_sent_it(scope: Scope) -> Scope:
    # Nothing further in can be fooled by a header that it never sees. Daphne itself lets any
    # client choose the root path, through a header of its own.
    headers = [pair for pair in scope["headers"] if not pair[0].startswith(FORWARDING_HEADERS)]
    seen = scope | {"headers": headers, "root_path": ""}
    seen["forwarded"] = len(headers) < len(scope["headers"])
    client = _address(scope["client"][0]) if scope.get("client") else None
    if client is None:
        return seen
    scheme = header(scope, b"x-forwarded-proto").rpartition(",")[2].strip().lower()
    if _is_trusted(client) and scheme in ("https", "wss"):
        seen["scheme"] = "https" if scope["type"] == "http" else "wss"
    # Each proxy appends the address that it saw. Left of the first stranger, all may be forged.
    hops = header(scope, b"x-forwarded-for").split(",")
    while hops and _is_trusted(client) and (hop := _address(hops.pop())):
        client = hop
    seen["client"] = [str(client), scope["client"][1]]
    return seen


def _watch_scheme(scope: Scope, seen: Scope) -> None:
    """An HTTPS site that takes its proxy's requests for plain ones redirects them for ever."""
    if not settings.SECURE_SSL_REDIRECT or seen.get("scheme") != "http":
        return
    claimed = header(scope, b"x-forwarded-proto").strip().lower()
    if claimed == "http" or scope["path"].startswith(PROBES):
        return  # These are plain by rights.
    peer = _address(scope["client"][0]) if scope.get("client") else None
    if claimed or header(scope, b"x-forwarded-for") or (peer and _is_trusted(peer)):
        proxy_faults.wrong_scheme()


def _early_answer(scope: Scope) -> tuple[int, str] | None:
    """Return the status and text for a request that must not reach Django."""
    if cause := charsets.unreadable_type(header(scope, b"content-type"), scope["query_string"]):
        return 400, cause
    return proxy_faults.answer_at_socket(scope) if scope["path"].startswith("/ws/") else None


async def _send_text(send: Send, status: int, text: str) -> None:
    headers = [
        (b"content-type", b"text/plain; charset=utf-8"),
        (b"x-content-type-options", b"nosniff"),
        (b"cache-control", b"no-store"),
    ]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": text.encode()})


def behind_proxies(application: Application) -> Application:
    async def unwrapped(scope: Scope, receive: Receive, send: Send) -> None:
        seen = as_the_client_sent_it(scope)
        _watch_scheme(scope, seen)
        if scope["type"] == "websocket":
            proxy_faults.wrong_host(header(seen, b"origin"), header(seen, b"host"))
        elif scope["type"] == "http" and (answer := _early_answer(seen)):
            return await _send_text(send, *answer)
        return await application(seen, receive, send)

    return unwrapped
