from typing import Any

from django.urls import path

from rooms.consumers import RoomSocket
from rooms.live.lobby import LobbySocket

websocket_urlpatterns: list[Any] = [
    path("ws/races/", LobbySocket.as_asgi()),
    path("ws/races/<str:code>/", RoomSocket.as_asgi()),
]
