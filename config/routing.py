"""Every socket, as `urls.py` has every page."""

from typing import Any

from games.routing import websocket_urlpatterns as games
from rooms.routing import websocket_urlpatterns as rooms
from stats.routing import websocket_urlpatterns as stats
from tournaments.routing import websocket_urlpatterns as tournaments

websocket_urlpatterns: list[Any] = [*games, *rooms, *stats, *tournaments]
