"""Which pages may open a socket."""

from urllib.parse import urlsplit

from django.conf import settings

from core.asgi import Application, Receive, Scope, Send, header
from core.private_apis.channels_consumer import is_unknown_route
from core.private_apis.django_http import is_allowed_host


def _from_this_site(scope: Scope) -> bool:
    origin, host = header(scope, b"origin").lower(), header(scope, b"host").lower()
    if not is_allowed_host(host):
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
                if not is_unknown_route(error):
                    raise
        await receive()
        return await send({"type": "websocket.close"})

    return guarded
