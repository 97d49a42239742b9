"""Keeps N Daphne processes serving one listening socket."""

import contextlib
import errno
import logging
import os
import resource
import select
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path

from prometheus_client.multiprocess import mark_process_dead

from ops import environment
from ops.launcher.daemon import Daemon
from ops.launcher.errors import LaunchError
from ops.launcher.reloading import SourceWatcher, say_that_the_code_is_broken

logger = logging.getLogger(__name__)

STOP_PATIENCE_SECONDS = 25
# A worker writes to its line every second. These are counted in the supervisor's own seconds.
MOST_SILENT_SECONDS = 20
MOST_STARTING_SECONDS = 120
WATCH_SECONDS = 0.3
BACKLOG = 4096
PROJECT = Path(__file__).parents[2]
# How workers appear in pg_stat_activity.
WORKER_NAME = "beaconfield-worker"


def listen(host: str, port: int) -> socket.socket:
    """Bind before anything slow is started, so that a taken port is reported at once."""
    try:
        found = socket.getaddrinfo(host.strip("[]"), port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        both = address[0] == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, backlog=BACKLOG, dualstack_ipv6=both)
    except UnicodeError:
        raise LaunchError(f"Cannot listen on {host!r}: it is not a host's name.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise LaunchError(
                f"Port {port} is already in use: choose another with --port."
            ) from None
        reason = str(error.strerror).partition(" (while")[0]
        raise LaunchError(f"Cannot listen on {host!r}, port {port}: {reason}.") from None


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = "localhost"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def allow_many_sockets() -> None:
    """The usual limit of 1,024 open files would be a limit on players."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (hard, 10_240):
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
            return


class Worker:
    """A Daphne process on a line: it writes to it while it serves, and stops when it closes.

    The kernel closes the line when the supervisor dies, so no worker is left holding the port.
    """

    def __init__(self, listener: socket.socket, metrics: Path) -> None:
        self.line, theirs = socket.socketpair()
        self.ready = False
        self.silent_seconds = 0.0
        descriptors = [listener.fileno(), theirs.fileno()]
        # -P keeps a `config` in the current directory from hiding ours.
        command = [sys.executable, "-P", "-m", "ops.launcher.worker", *map(str, descriptors)]
        search = [os.environ.get("PYTHONPATH", "")]
        if (PROJECT / "manage.py").exists():  # A checkout, which Python would not find alone.
            search.insert(0, str(PROJECT))
        variables = {
            "PYTHONPATH": os.pathsep.join(filter(None, search)),
            "PGAPPNAME": WORKER_NAME,
            "PROMETHEUS_MULTIPROC_DIR": str(metrics),
        }
        with theirs:
            self.process = subprocess.Popen(
                command,
                pass_fds=descriptors,
                stdin=subprocess.DEVNULL,
                env=os.environ | variables,
            )

    def fileno(self) -> int:
        return self.line.fileno()

    def finish(self, deadline: float) -> int:
        self.line.close()
        try:
            return self.process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()


class Supervisor:
    def __init__(
        self, listener: socket.socket, count: int, daemons: list[Daemon], *, reloads: bool = False
    ) -> None:
        self.watcher = SourceWatcher() if reloads else None
        self.listener = listener
        self.count = count
        self.daemons = daemons
        self.workers: list[Worker] = []
        self.serving = False
        # Named by port, so that the next start clears what a crash left.
        self.metrics = environment.data_directory() / "run" / f"metrics-{listener.getsockname()[1]}"

    def run(self, when_ready: Callable[[], None]) -> None:
        """Serve until interrupted, replacing whatever dies."""
        allow_many_sockets()
        shutil.rmtree(self.metrics, ignore_errors=True)
        with contextlib.suppress(OSError):  # On a full disk, workers do without.
            self.metrics.mkdir(parents=True)
        try:
            while True:
                while len(self.workers) < self.count:
                    self.workers.append(Worker(self.listener, self.metrics))
                began = time.monotonic()
                spoke = select.select(self.workers, [], [], WATCH_SECONDS if self.watcher else 1)[0]
                self._end_frozen_workers(min(time.monotonic() - began, 1))
                for worker in spoke:
                    if worker in self.workers:  # Or a reload has retired it.
                        self._hear(worker)
                if (
                    not self.serving
                    and self.workers
                    and all(worker.ready for worker in self.workers)
                ):
                    self.serving = True
                    when_ready()
                self._revive_daemons()
                self._reload_if_edited()
        except KeyboardInterrupt:
            pass
        finally:
            self._stop()

    def _end_frozen_workers(self, waited: float) -> None:
        for worker in self.workers:
            worker.silent_seconds += waited
            most = MOST_SILENT_SECONDS if worker.ready else MOST_STARTING_SECONDS
            if worker.silent_seconds > most:
                logger.error("Worker %s does not answer; ending it", worker.process.pid)
                worker.process.kill()

    def _hear(self, worker: Worker) -> None:
        if worker.line.recv(4096):
            worker.ready, worker.silent_seconds = True, 0
            return
        status = self._retire(worker)
        if self.watcher and not worker.ready:
            self._wait_for_an_edit()
            return
        if not self.serving:
            raise LaunchError(f"A worker ended with status {status} before it could serve.")
        logger.error("Worker %s ended with status %s; starting another", worker.process.pid, status)
        if not worker.ready:
            time.sleep(1)

    def _retire(self, worker: Worker) -> int:
        self.workers.remove(worker)
        status = worker.finish(time.monotonic() + STOP_PATIENCE_SECONDS)
        mark_process_dead(worker.process.pid, self.metrics)  # type: ignore[no-untyped-call]
        return status

    def _reload_if_edited(self) -> bool:
        """Requests wait in the listener's queue for the new workers, and sockets reconnect."""
        if not (self.watcher and (path := self.watcher.changed())):
            return False
        print(f"{path} changed; reloading.", file=sys.stderr, flush=True)
        for worker in tuple(self.workers):
            self._retire(worker)
        return True

    def _wait_for_an_edit(self) -> None:
        print("The code does not load. Waiting for an edit.", file=sys.stderr, flush=True)
        while not self._reload_if_edited():
            if select.select([self.listener], [], [], WATCH_SECONDS)[0]:
                say_that_the_code_is_broken(self.listener)

    def _revive_daemons(self) -> None:
        for daemon in self.daemons:
            if not daemon.is_running():
                logger.error("%s has stopped; starting it again", daemon.name)
                try:
                    daemon.start()
                except (LaunchError, OSError) as error:
                    logger.error("%s", error)

    def _stop(self) -> None:
        # A second Ctrl-C must not cut the orderly stop short.
        for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(stop, signal.SIG_IGN)
        self.listener.close()
        for worker in self.workers:
            worker.line.close()
        deadline = time.monotonic() + STOP_PATIENCE_SECONDS
        for worker in self.workers:
            worker.finish(deadline)
        shutil.rmtree(self.metrics, ignore_errors=True)
