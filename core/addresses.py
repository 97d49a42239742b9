"""Where a request came from, and who can reach the address that it came to."""

from ipaddress import IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """Return the client's address. Behind trusted proxies, the ASGI layer has put it in place."""
    return str(request.META.get("REMOTE_ADDR", ""))


def network_of(address: str) -> str:
    """Return what limits count an address as. For IPv6 that is its /64, which one home holds.

    An IPv4-mapped address is its IPv4 address. Any other text comes back unchanged.
    """
    try:
        parsed = IPv6Address(address)
    except ValueError:
        return address
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))


def reaches_only_this_machine(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
