from typing import Any

from django.urls import path

from rooms.consumers import RoomConsumer
from rooms.live.lobby import LobbyConsumer

websocket_urlpatterns: list[Any] = [
    path("ws/races/", LobbyConsumer.as_asgi()),
    path("ws/races/<str:code>/", RoomConsumer.as_asgi()),
]
