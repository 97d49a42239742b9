"""The operator's view of requests: probes and the access log."""

import logging
import time
from collections.abc import Callable

from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse

from ops.monitoring import health

access_log = logging.getLogger("beaconfield.access")

GetResponse = Callable[[HttpRequest], HttpResponse]


def probes(get_response: GetResponse) -> GetResponse:
    """For a handler that is called without the ASGI application, which answers these itself."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path not in health.PROBES:
            return get_response(request)
        return async_to_sync(health.answer)(request.path, request.headers.get("authorization", ""))

    return middleware


def measured(get_response: GetResponse) -> GetResponse:
    """Log by route, since a path may hold an invitation or a reset key."""

    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - began
        route = f"/{request.resolver_match.route}" if request.resolver_match else "unknown"
        fields = {
            "method": request.method,
            "route": route,
            "status": response.status_code,
            "ms": round(seconds * 1000, 1),
            "client": request.META.get("REMOTE_ADDR"),
        }
        access_log.info(
            "%(method)s %(route)s %(status)s %(ms)s ms", fields, extra={"fields": fields}
        )
        return response

    return middleware
