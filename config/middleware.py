"""The operator's view of requests: probes, counts and the access log."""

import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, JsonResponse
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from config import metrics
from core.database import DATABASE_AWAY

access_log = logging.getLogger("beaconfield.access")

GetResponse = Callable[[HttpRequest], HttpResponse]


def _health(request: HttpRequest) -> HttpResponse:
    """Without Redis the site still serves, so a balancer should keep sending it players."""
    parts = {"database": "ok"}
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DATABASE_AWAY:
        parts["database"] = "away"
    if settings.REDIS_URL:
        parts["redis"] = "ok" if cache.is_shared() else "away"  # type: ignore[attr-defined]
    if parts["database"] == "away":
        return JsonResponse({"status": "down", **parts}, status=503)
    return JsonResponse({"status": "degraded" if "away" in parts.values() else "ok", **parts})


def _metrics(request: HttpRequest) -> HttpResponse:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    known = settings.METRICS_TOKEN and constant_time_compare(token.strip(), settings.METRICS_TOKEN)
    if not known or scheme.lower() != "bearer":
        return HttpResponseNotFound()
    return HttpResponse(metrics.report(), content_type=CONTENT_TYPE_PLAIN_0_0_4)


def probes(get_response: GetResponse) -> GetResponse:
    """Answer before the host check and the redirect to HTTPS: probes ask a machine by address."""
    views = {"/healthz": _health, "/healthz/": _health, "/metrics": _metrics}

    def middleware(request: HttpRequest) -> HttpResponse:
        if view := views.get(request.path):
            response = view(request)
            add_never_cache_headers(response)
            return response
        return get_response(request)

    return middleware


def measured(get_response: GetResponse) -> GetResponse:
    """Count and log by route, since a path may hold an invitation or a reset key."""

    def middleware(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - began
        route = f"/{request.resolver_match.route}" if request.resolver_match else "unknown"
        metrics.requests.labels(route, response.status_code).inc()
        metrics.request_seconds.observe(seconds)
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
