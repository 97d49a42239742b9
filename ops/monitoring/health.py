"""`/healthz` and `/metrics`. A worker answers them itself, so they wait in no queue."""

import asyncio
from collections.abc import Awaitable, Callable

from django.conf import settings
from django.core.cache import cache
from django.http import HttpResponse, HttpResponseNotFound, JsonResponse
from django.utils.cache import add_never_cache_headers
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from core.asgi import Application, Receive, Scope, Send, header
from core.asyncio_tasks import shared
from core.db import probe
from core.offload.helpers.process import all_answer
from ops.http.handler import page_of
from ops.monitoring import metrics


async def _redis_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    try:
        asking = asyncio.to_thread(cache.is_shared)  # type: ignore[attr-defined]
        return bool(await asyncio.wait_for(asking, probe.PROBE_SECONDS))
    except TimeoutError:
        return False


@shared(gap_seconds=0.1)
async def report() -> dict[str, str]:
    """Without Redis the site still serves, so a balancer should keep sending it players."""
    database, helpers, redis = await asyncio.gather(
        probe.database_answers(), all_answer(seconds=probe.PROBE_SECONDS), _redis_answers()
    )
    cannot_write = probe.disk_is_full()
    parts = {"database": "ok" if database else "away"}
    if settings.REDIS_URL:
        parts["redis"] = "ok" if redis else "away"
    if not helpers:
        parts["helpers"] = "away"
    if cannot_write or probe.has_no_room(settings.DATA_DIR):
        parts["disk"] = "full"
    if cannot_write or not (database and helpers):
        return {"status": "down", **parts}
    return {"status": "ok" if set(parts.values()) == {"ok"} else "degraded", **parts}


async def _health(authorization: str) -> HttpResponse:
    parts = await report()
    return JsonResponse(parts, status=503 if parts["status"] == "down" else 200)


async def _metrics(authorization: str) -> HttpResponse:
    scheme, _, token = authorization.partition(" ")
    known = settings.METRICS_TOKEN and constant_time_compare(token.strip(), settings.METRICS_TOKEN)
    if not known or scheme.lower() != "bearer":
        return HttpResponseNotFound()
    text = await asyncio.to_thread(metrics.report)
    return HttpResponse(text, content_type=CONTENT_TYPE_PLAIN_0_0_4)


PROBES: dict[str, Callable[[str], Awaitable[HttpResponse]]] = {
    "/healthz": _health,
    "/healthz/": _health,
    "/metrics": _metrics,
}


async def answer(path: str, authorization: str) -> HttpResponse:
    response = await PROBES[path](authorization)
    add_never_cache_headers(response)
    return response


def with_probes(application: Application) -> Application:
    """Answer before the host check and the redirect to HTTPS: probes ask a machine by address."""

    async def probed(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] not in PROBES:
            return await application(scope, receive, send)
        response = await answer(scope["path"], header(scope, b"authorization"))
        return await page_of(response).send(send)

    return probed
