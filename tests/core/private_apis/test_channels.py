"""If one of these fails after an upgrade, Channels has changed something that we lean on."""

import asyncio
import logging
import signal

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.routing import URLRouter
from channels_redis.pubsub import RedisPubSubChannelLayer
from django.urls import path

from core.private_apis.channels_consumer import OwnLoopConsumer, is_unknown_route
from core.private_apis.channels_layer import on_lost_connection


class Greeter(OwnLoopConsumer):
    async def run(self, receive, send):
        await receive()
        await self.accept()
        await self.send(self.scope["url_route"]["kwargs"]["name"])


ROUTER = URLRouter([path("greet/<name>/", Greeter.as_asgi())])


async def test_a_consumer_runs_our_loop_and_still_has_its_scope_and_its_methods():
    socket = ApplicationCommunicator(ROUTER, {"type": "websocket", "path": "/greet/ada/"})
    await socket.send_input({"type": "websocket.connect"})
    assert (await socket.receive_output(30))["type"] == "websocket.accept"
    assert (await socket.receive_output(30))["text"] == "ada"


async def test_an_unknown_route_is_told_from_other_errors():
    with pytest.raises(ValueError, match="nowhere") as raised:
        await ROUTER({"type": "websocket", "path": "/nowhere/"}, None, None)
    assert is_unknown_route(raised.value)
    assert not is_unknown_route(ValueError("invalid literal"))


async def test_we_hear_when_the_layer_loses_redis(redis_server, monkeypatch, caplog):
    monkeypatch.setattr(logging.getLogger("channels_redis.pubsub"), "filters", [])
    faults = asyncio.Queue()
    on_lost_connection(faults.put_nowait)
    layer = RedisPubSubChannelLayer(hosts=[redis_server.url])
    await layer.new_channel()
    redis_server.stop(signal.SIGKILL)
    assert isinstance(await asyncio.wait_for(faults.get(), 60), Exception)
    await layer.flush()
    assert caplog.messages == []
