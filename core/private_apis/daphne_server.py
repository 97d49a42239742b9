"""Daphne on uvloop, on a socket that the launcher has bound, with a stop that finishes requests.

Its command line offers none of these, and its `Server` is not documented.
"""

import asyncio
import socket
import time
from collections.abc import Callable
from typing import Any

import uvloop


def install_reactor() -> asyncio.AbstractEventLoop:
    """Run Twisted on uvloop. Call it before anything imports Daphne, which makes the loop."""
    make_loop, asyncio.new_event_loop = asyncio.new_event_loop, uvloop.new_event_loop
    try:
        from daphne.server import twisted_loop
    finally:
        asyncio.new_event_loop = make_loop
    from autobahn.websocket import protocol
    from twisted.internet import reactor

    loop: asyncio.AbstractEventLoop = twisted_loop
    asyncio.set_event_loop(loop)
    # Its timers would follow the system clock, and stand still for an hour if that lost one.
    reactor.seconds = time.monotonic  # type: ignore[method-assign, misc]
    # Autobahn formats its settings at each handshake, for a debug line that is never logged.
    vars(protocol)["pformat"] = lambda _: ""
    return loop


class DaphneServer:
    def __init__(self, application: Any, *, when_running: Callable[[], None]) -> None:
        from daphne.server import Server

        self._server = Server(
            application,
            endpoints=["adopted"],  # It insists on one; the real socket comes through `adopt`.
            signal_handlers=False,
            ready_callable=when_running,
            server_name="beaconfield",
            request_buffer_size=2**18,
            websocket_timeout=-1,  # It would cut every socket after a day; the heartbeat decides.
        )
        self._server.endpoints = []

    def run(self) -> None:
        self._server.run()

    def adopt(self, listener: socket.socket) -> None:
        """Take connections. Daphne's own `fd:` endpoint takes every socket for IPv4."""
        from twisted.internet import reactor

        from core.private_apis.daphne_limits import BoundedHTTPFactory, BoundedSocket

        self._server.ws_factory.protocol = BoundedSocket
        self._port = reactor.adoptStreamPort(
            listener.fileno(), listener.family, BoundedHTTPFactory(self._server)
        )

    def stop_listening(self) -> None:
        self._port.stopListening()

    def running_requests(self) -> list[asyncio.Future[None]]:
        found = (each.get("application_instance") for each in self._server.connections.values())
        return [task for task in found if task is not None and not task.done()]
