"""Where a request came from."""

from django.conf import settings
from django.http import HttpRequest


def address_behind_proxies(peer: str, forwarded_for: str) -> str:
    """Return the address that the outermost trusted proxy saw.

    Each proxy appends one address, so anything further left came from the client and may be forged.
    """
    proxies: int = getattr(settings, "ALLAUTH_TRUSTED_PROXY_COUNT", 0)
    hops = [hop.strip() for hop in forwarded_for.split(",") if hop.strip()]
    return hops[-proxies] if 0 < proxies <= len(hops) else peer


def client_address(request: HttpRequest) -> str:
    return address_behind_proxies(
        request.META.get("REMOTE_ADDR", ""), request.headers.get("x-forwarded-for", "")
    )
