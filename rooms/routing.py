from typing import Any

from django.urls import path

from rooms.lobby.consumers import LobbyConsumer
from rooms.page.consumers import RoomConsumer

websocket_urlpatterns: list[Any] = [
    path("ws/races/", LobbyConsumer.as_asgi()),
    path("ws/races/<str:code>/", RoomConsumer.as_asgi()),
]
