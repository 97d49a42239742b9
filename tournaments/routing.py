from typing import Any

from django.urls import path

from tournaments.live.consumers import TournamentConsumer

websocket_urlpatterns: list[Any] = [
    path("ws/tournaments/<str:code>/", TournamentConsumer.as_asgi()),
]
