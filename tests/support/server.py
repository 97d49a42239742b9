"""The site as real processes, started by its own launcher."""

import contextlib
import os
import re
import signal
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

from websockets.sync.client import connect

from . import reset
from .waiting import PATIENCE, wait_until

PROJECT = Path(__file__).parents[2]
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def fetch(url, *, headers=None, data=None):
    """Return the response, whatever its status: `.status`, `.headers`, `.read()`."""
    try:
        return _direct.open(urllib.request.Request(url, data, headers or {}), timeout=PATIENCE)
    except urllib.error.HTTPError as response:
        return response


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def accepts_connections(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def children(parent, module):
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], text=True)
    pattern = rf"^ *(\d+) +{parent} .*{re.escape(module)}"
    return [int(pid) for pid in re.findall(pattern, listing, re.MULTILINE)]


class Site:
    """A launcher and its workers. It keeps its port through a restart."""

    def __init__(self, *, env, log, arguments=(), command=None, **process_options):
        self.env = env
        self.log_path = log
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.ws_url = f"ws://127.0.0.1:{self.port}"
        self.process = None
        self._command = [*(command or [sys.executable, "-m", "config"]), *arguments]
        self._options = {"cwd": PROJECT, **process_options}
        self.log_path.touch()

    @property
    def log(self):
        return self.log_path.read_text()

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def launch(self):
        """Start without waiting."""
        self._log_start = len(self.log)
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(
                [*self._command, "--port", str(self.port)],
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self._options,
            )
        return self

    def start(self):
        if not self.running:
            self.launch()
        wait_until(lambda: "Beaconfield is at" in self.log[self._log_start :] or not self.running)
        assert self.running, f"The site did not start:\n{self.log}"
        return self

    def stop(self):
        """Stop it gracefully."""
        if self.running:
            self.process.terminate()
            self.process.wait(PATIENCE)

    def kill(self):
        """`kill -9` the launcher and every worker."""
        with contextlib.suppress(ProcessLookupError):
            # A worker may have left the group. Frozen, the launcher cannot replace it.
            os.killpg(self.process.pid, signal.SIGSTOP)
            for pid in self.worker_pids():
                os.kill(pid, signal.SIGKILL)
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait(PATIENCE)
        wait_until(lambda: not accepts_connections(self.port))

    def worker_pids(self):
        return children(self.process.pid, "launcher.worker")

    def helper_pids(self, name=""):
        """Of those with this name, such as "games" or "pages"; or of all."""
        command = f"core.offload.helpers {name}"
        return [pid for worker in self.worker_pids() for pid in children(worker, command)]

    def get(self, path, **headers):
        return fetch(self.url + path, headers={k.replace("_", "-"): v for k, v in headers.items()})

    def post(self, path, data, **headers):
        return fetch(self.url + path, headers=headers, data=data)

    def connect(self, path, *, cookies=None, **options):
        """Open a `websockets.sync` connection as one of the site's own pages would."""
        cookie = "; ".join(f"{name}={value}" for name, value in (cookies or {}).items())
        defaults = {"origin": self.url, "open_timeout": PATIENCE, "proxy": None, "max_size": None}
        defaults["max_queue"] = None  # A browser always takes frames in, so it misses no close.
        defaults["additional_headers"] = {"Cookie": cookie} if cookie else {}
        return connect(self.ws_url + path, **defaults | options)

    def forget(self):
        """Empty the cache, and so the rate limits."""
        assert self.get(reset.WAKE).status == 200
