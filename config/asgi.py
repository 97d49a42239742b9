"""The whole site as one ASGI application."""

from typing import Any

from django.urls import reverse

from ops.launcher.other_servers import set_django_up


def _build() -> Any:
    set_django_up()

    # These need the apps, which the line above loads.
    from channels.routing import ProtocolTypeRouter, URLRouter

    from config.routing import websocket_urlpatterns
    from core.realtime.lifecycle import in_every_worker, with_background
    from core.realtime.origins import guard
    from ops.http.handler import pages
    from ops.http.proxies import behind_proxies
    from ops.http.static_files import with_static_files
    from ops.monitoring import metrics
    from ops.monitoring.health import with_probes

    # The first link loads every view, which must not hold up play when a "busy" page is drawn.
    reverse("play")
    sockets = guard(URLRouter(websocket_urlpatterns))
    in_every_worker(metrics.SAMPLE_SECONDS, metrics.sample)
    site = ProtocolTypeRouter({"http": with_probes(with_static_files(pages)), "websocket": sockets})
    return with_background(behind_proxies(site))


application = _build()
