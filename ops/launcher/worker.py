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
from pathlib import Path
from typing import Any

import uvloop

logger = logging.getLogger("ops.launcher.worker")

REQUEST_PATIENCE_SECONDS = 10
HEARTBEAT_SECONDS = 1
METRICS_FILES = ("counter", "histogram", "summary", "gauge_livesum")
METRICS_FILE_BYTES = 2**17


def _reserve_metrics_files() -> None:
    """Prometheus maps sparse files, and on a full disk the first write to one kills a process."""
    directory = Path(os.environ["PROMETHEUS_MULTIPROC_DIR"])
    files = [directory / f"{kind}_{os.getpid()}.db" for kind in METRICS_FILES]
    try:
        for file in files:
            file.write_bytes(bytes(METRICS_FILE_BYTES))
    except OSError as error:
        for file in files:
            file.unlink(missing_ok=True)
        del os.environ["PROMETHEUS_MULTIPROC_DIR"]
        logger.warning("This worker's metrics are not added to the others': %s.", error.strerror)


def _install_reactor() -> Any:
    """Run Twisted on uvloop. Importing Daphne makes a loop, and installs a reactor on it."""
    make_loop, asyncio.new_event_loop = asyncio.new_event_loop, uvloop.new_event_loop
    try:
        from daphne.server import twisted_loop
    finally:
        asyncio.new_event_loop = make_loop
    from twisted.internet import reactor

    asyncio.set_event_loop(twisted_loop)
    # Its timers would follow the system clock, and stand still for an hour if that lost one.
    reactor.seconds = time.monotonic  # type: ignore[method-assign, misc]
    return reactor


def _shorten_pauses() -> None:
    from autobahn.websocket import protocol

    # What start-up made lives for good, so the collector need not walk it during play.
    gc.freeze()
    # A full collection walks every socket's objects and stops all play meanwhile: make it rare.
    gc.set_threshold(5_000)
    # Autobahn formats its settings at each handshake, for a debug line that is never logged.
    vars(protocol)["pformat"] = lambda _: ""
    # The move writer's thread would wait 5 ms for the interpreter at each step of a commit.
    sys.setswitchinterval(0.0005)


async def _finish_requests(server: Any) -> None:
    deadline = time.monotonic() + REQUEST_PATIENCE_SECONDS
    while time.monotonic() < deadline:
        running = [details.get("application_instance") for details in server.connections.values()]
        await asyncio.sleep(0.05)  # Also lets the last replies leave.
        if all(task is None or task.done() for task in running):
            return


async def _live(server: Any, reactor: Any, listener: socket.socket, line: socket.socket) -> None:
    from core.offload.helpers.process import start_django_helpers, stop_helpers
    from core.realtime import lifecycle
    from ops.launcher.limits import BoundedHTTPFactory, BoundedSocket

    loop = asyncio.get_running_loop()
    stopping = asyncio.Event()
    loop.add_signal_handler(signal.SIGTERM, stopping.set)
    loop.add_reader(line, stopping.set)

    server.ws_factory.protocol = BoundedSocket
    await start_django_helpers()
    await lifecycle.start()
    # Adopted here, since Daphne's own `fd:` endpoint takes every socket for IPv4.
    port = reactor.adoptStreamPort(listener.fileno(), listener.family, BoundedHTTPFactory(server))
    listener.close()
    _shorten_pauses()
    while not stopping.is_set():
        with contextlib.suppress(OSError):
            line.send(b"!", socket.MSG_DONTWAIT)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), HEARTBEAT_SECONDS)

    loop.remove_reader(line)
    port.stopListening()
    await lifecycle.stop()
    await _finish_requests(server)
    await stop_helpers()


def main(listener: socket.socket, line: socket.socket) -> None:
    # The terminal sends these to the whole group. The supervisor says when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    listener.setblocking(False)
    # Inherited by each connection. A page is several writes, and none should wait for the last.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    line.set_inheritable(False)

    _reserve_metrics_files()
    reactor = _install_reactor()
    from channels.routing import get_default_application
    from daphne.server import Server, twisted_loop

    application = get_default_application()  # Sets Django up, for the imports below.
    from core.db.connections import limit_connections
    from games.live.writer import COMMIT_SECONDS

    limit_connections(1, query_seconds=COMMIT_SECONDS)  # Only the move writer queries here.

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
        request_buffer_size=2**18,
        websocket_timeout=-1,  # Daphne would cut every socket after a day; the heartbeat decides.
    )
    server.endpoints = []
    server.run()


if __name__ == "__main__":
    main(*(socket.socket(fileno=int(descriptor)) for descriptor in sys.argv[1:]))
