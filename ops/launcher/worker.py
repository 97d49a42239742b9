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

from core.loading import loading_code
from core.offload import priority
from core.private_apis.daphne_server import DaphneServer, install_reactor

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


def _shorten_pauses() -> None:
    # What start-up made lives for good, so the collector need not walk it during play.
    gc.freeze()
    # A full collection walks every socket's objects and stops all play meanwhile: make it rare.
    gc.set_threshold(5_000)
    # The move writer's thread would wait 5 ms for the interpreter at each step of a commit.
    sys.setswitchinterval(0.0005)


async def _finish_requests(server: DaphneServer) -> None:
    deadline = time.monotonic() + REQUEST_PATIENCE_SECONDS
    while time.monotonic() < deadline:
        running = server.running_requests()
        await asyncio.sleep(0.05)  # Also lets the last replies leave.
        if all(task.done() for task in running):
            return


async def _live(server: DaphneServer, listener: socket.socket, line: socket.socket) -> None:
    from core.offload.helpers.process import start_django_helpers, stop_helpers
    from core.realtime import lifecycle

    loop = asyncio.get_running_loop()
    stopping = asyncio.Event()

    def hear_the_line_close() -> None:
        loop.remove_reader(line)  # It stays readable, and the loop would spin until helpers start.
        stopping.set()

    loop.add_signal_handler(signal.SIGTERM, stopping.set)
    loop.add_reader(line, hear_the_line_close)

    await start_django_helpers()
    await lifecycle.start()
    server.adopt(listener)
    listener.close()
    _shorten_pauses()
    while not stopping.is_set():
        with contextlib.suppress(OSError):
            line.send(b"!", socket.MSG_DONTWAIT)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), HEARTBEAT_SECONDS)

    server.stop_listening()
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

    priority.raise_for_worker()
    _reserve_metrics_files()
    loop = install_reactor()
    from channels.routing import get_default_application

    with loading_code():
        application = get_default_application()  # Sets Django up, for the imports below.
    from core.db.connections import limit_connections
    from games.live.writer import COMMIT_SECONDS

    limit_connections(1, query_seconds=COMMIT_SECONDS)  # Only the move writer queries here.

    def leave(task: asyncio.Task[None]) -> None:
        if error := task.exception():
            logger.error("The worker failed", exc_info=error)
        logging.shutdown()
        # Every write has finished. A thread still waiting for a lost database must not hold us.
        os._exit(1 if error else 0)

    def begin() -> None:
        life.append(loop.create_task(_live(server, listener, line)))
        life[0].add_done_callback(leave)

    server = DaphneServer(application, when_running=begin)
    life: list[asyncio.Task[None]] = []  # The loop holds its tasks only weakly.
    server.run()


if __name__ == "__main__":
    main(*(socket.socket(fileno=int(descriptor)) for descriptor in sys.argv[1:]))
