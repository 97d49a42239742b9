"""Django's handling of a request, called without its ASGI handler.

That handler needs an event loop, and makes a thread for each request. A helper has lasting ones.
"""

import functools
import io
from collections.abc import Callable

from django.conf import settings
from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.http import HttpRequest
from django.http.cookie import parse_cookie as parse_cookie  # A socket has no request.
from django.http.request import split_domain_port, validate_host
from django.http.response import HttpResponseBase

from core.asgi import Scope


@functools.cache
def _handler() -> BaseHandler:
    handler = BaseHandler()
    handler.load_middleware()
    return handler


def start_request(scope: Scope, body: bytes) -> HttpRequest:
    signals.request_started.send(sender=BaseHandler, scope=scope)
    return ASGIRequest(scope, io.BytesIO(body))


def get_response(request: HttpRequest) -> HttpResponseBase:
    """Run the middleware and the view. Closing the response ends the request."""
    return _handler().get_response(request)


def when_closed(response: HttpResponseBase, work: Callable[[], object]) -> None:
    """`request_finished` does not say which request it was."""
    response._resource_closers.append(work)  # type: ignore[attr-defined]


def keep_out_of_the_log(response: HttpResponseBase) -> None:
    """Django logs a traceback for every answer of `handler500`, and an outage gives thousands."""
    response._has_been_logged = True  # type: ignore[attr-defined]


def is_allowed_host(host: str) -> bool:
    """As `HttpRequest.get_host` decides, for a socket."""
    return validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
