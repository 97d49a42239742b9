"""The baseline: a stock Channels consumer that echoes."""

from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.apps import AppConfig
from django.urls import path


class Echo(AsyncJsonWebsocketConsumer):
    async def receive_json(self, content: Any, **kwargs: Any) -> None:
        await self.send_json(content)


class EchoConfig(AppConfig):
    name = "benchmarks.load"

    def ready(self) -> None:
        from games.routing import websocket_urlpatterns

        websocket_urlpatterns.append(path("ws/echo/", Echo.as_asgi()))
