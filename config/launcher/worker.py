"""One Daphne process, serving a socket that the supervisor has bound."""

import asyncio
import contextlib
import gc
import logging
import os
import signal
import socket
import sys
import time
from typing import Any

import uvloop

logger = logging.getLogger("config.launcher.worker")

REQUEST_PATIENCE_SECONDS = 10


def _shorten_pauses() -> None:
    # What start-up made lives for good, so the collector need not walk it during play.
    gc.freeze()
    # A full collection walks every socket's objects and stops all play meanwhile: make it rare.
    gc.set_threshold(5_000)
    # The loop gives up the interpreter at each read and write, and a thread that is rendering a
    # page would keep it for 5 ms every time.
    sys.setswitchinterval(0.0005)


async def _finish_requests(server: Any) -> None:
    deadline = time.monotonic() + REQUEST_PATIENCE_SECONDS
    while time.monotonic() < deadline:
        running = [details.get("application_instance") for details in server.connections.values()]
        await asyncio.sleep(0.05)  # Also lets the last replies leave.
        if all(task is None or task.done() for task in running):
            return


async def _live(server: Any, reactor: Any, listener: socket.socket, line: socket.socket) -> None:
    from core import lifecycle
    from core.clerk import desk

    from .limits import BoundedHTTPFactory

    loop = asyncio.get_running_loop()
    stopping = asyncio.Event()
    loop.add_signal_handler(signal.SIGTERM, stopping.set)
    loop.add_reader(line, stopping.set)

    await desk.start()
    await lifecycle.start()
    # Adopted here, since Daphne's own `fd:` endpoint takes every socket for IPv4.
    port = reactor.adoptStreamPort(listener.fileno(), listener.family, BoundedHTTPFactory(server))
    listener.close()
    _shorten_pauses()
    with contextlib.suppress(BrokenPipeError):
        line.send(b"!")

    await stopping.wait()
    loop.remove_reader(line)
    port.stopListening()
    await lifecycle.stop()
    await asyncio.gather(desk.stop(), _finish_requests(server))


def main(listener: socket.socket, line: socket.socket) -> None:
    # The terminal sends these to the whole group. The supervisor says when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    listener.setblocking(False)
    # Inherited by each connection. A page is several writes, and none should wait for the last.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    line.set_inheritable(False)

    # Importing Daphne makes the event loop and installs Twisted's reactor on it.
    asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
    from daphne.server import Server, twisted_loop
    from twisted.internet import reactor

    asyncio.set_event_loop(twisted_loop)
    from config.asgi import application

    def leave(life: asyncio.Task[None]) -> None:
        if error := life.exception():
            logger.error("The worker failed", exc_info=error)
        logging.shutdown()
        # Every write has finished. A thread still waiting for a lost database must not hold us.
        os._exit(1 if error else 0)

    def begin() -> None:
        server.life = twisted_loop.create_task(_live(server, reactor, listener, line))
        server.life.add_done_callback(leave)

    server = Server(
        application,
        endpoints=["adopted"],  # It insists on one; the real socket is adopted once we are ready.
        signal_handlers=False,
        ready_callable=begin,
        server_name="beaconfield",
        websocket_timeout=-1,  # Daphne would cut every socket after a day; the heartbeat decides.
    )
    server.endpoints = []
    server.run()


if __name__ == "__main__":
    main(*(socket.socket(fileno=int(descriptor)) for descriptor in sys.argv[1:]))
