"""Takes the client's address and scheme from a trusted proxy, and from nobody else."""

from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings

from core.sockets import Application, Receive, Scope, Send, header

FORWARDING_HEADERS = (b"x-forwarded-", b"forwarded", b"x-real-ip")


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


def behind_proxies(application: Application) -> Application:
    async def unwrapped(scope: Scope, receive: Receive, send: Send) -> None:
        await application(as_the_client_sent_it(scope), receive, send)

    return unwrapped
