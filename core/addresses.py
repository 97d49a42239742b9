"""Where a request came from."""

from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """Return the client's address. Behind trusted proxies, the ASGI layer has put it in place."""
    return str(request.META.get("REMOTE_ADDR", ""))
