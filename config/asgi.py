"""The whole site as one ASGI application."""

import os
from typing import Any

from django.core.asgi import get_asgi_application


def _build() -> Any:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    pages = get_asgi_application()

    # These need the apps, which the line above loads.
    from channels.routing import ProtocolTypeRouter, URLRouter

    from config import metrics
    from config.assets import with_static_files
    from config.proxies import behind_proxies
    from core.lifecycle import in_every_worker, with_background
    from core.sockets import guard
    from games.routing import websocket_urlpatterns as games
    from rooms.routing import websocket_urlpatterns as rooms
    from stats.routing import websocket_urlpatterns as stats

    sockets = guard(URLRouter([*games, *rooms, *stats]))
    in_every_worker(metrics.SAMPLE_SECONDS, metrics.sample)
    site = ProtocolTypeRouter({"http": with_static_files(pages), "websocket": sockets})
    return with_background(behind_proxies(site))


application = _build()
