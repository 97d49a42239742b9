from typing import Any

from django.urls import path

from tournaments.live.consumers import TournamentConsumer
from tournaments.projector.consumers import ProjectorConsumer

websocket_urlpatterns: list[Any] = [
    path("ws/tournaments/<str:code>/", TournamentConsumer.as_asgi()),
    path("ws/tournaments/<str:code>/projector/", ProjectorConsumer.as_asgi()),
]
