"""A private server process that runs for as long as anyone uses it.

The site and any number of commands may share one. Three file locks, which the kernel releases
however a process dies, keep them in step:

- `control` is held while starting or stopping;
- `users` is shared by everyone who needs the server, so the last to leave can tell;
- `alive` is inherited by the server and its children. Unlike a process id, it cannot go stale.

A server that outlives a `kill -9` of its user is adopted by the next one.

A copy of the directory has the original's socket link and process id, but none of its locks. So
those two are believed only while a lock is held.
"""

import contextlib
import fcntl
import os
import secrets
import shutil
import signal
import stat
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, Self

from ops.launcher.errors import LaunchError

# Recovery after a crash can take a while on a large database.
PATIENCE_SECONDS = 300
# Longer than a site takes to notice that its directory has moved, and to stop.
LEAVING_SECONDS = 30
# A socket's whole path has 103 bytes on macOS, and PostgreSQL's name for it takes 14.
LONGEST_SOCKET_DIRECTORY = 89
SHORT_PLACE = Path("/tmp")


def try_lock(file: IO[bytes]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class Daemon(ABC):
    name: str
    stop_signal = signal.SIGTERM

    def __init__(self, data: Path) -> None:
        self.data = data
        self.state = data / "run" / self.name.lower()
        self.log = data / f"{self.name.lower()}.log"
        self.pid_file = self.state / "pid"  # The server writes it.
        self.owner = (os.geteuid(), os.getegid())
        self._process: subprocess.Popen[bytes] | None = None
        self._lease: IO[bytes] | None = None

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def answers(self) -> bool: ...

    @abstractmethod
    def spawn(self, alive: int, **options: Any) -> subprocess.Popen[bytes]:
        """Start the server, handing it the descriptor `alive`."""

    def __enter__(self) -> Self:
        self.state.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._control(), contextlib.ExitStack() as on_failure:
            lease = on_failure.enter_context((self.state / "users").open("ab"))
            self._disown_strange_sockets(lease)
            fcntl.flock(lease, fcntl.LOCK_SH)
            on_failure.pop_all()
        self._lease = lease
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        moved, lease, self._lease = self._has_moved(), self._lease, None
        assert lease
        if moved:
            # The old path may be another site's by now, so only our own child is stopped.
            with lease, contextlib.suppress(subprocess.TimeoutExpired):
                if try_lock(lease) and self._process:
                    self._process.send_signal(self.stop_signal)
                    self._process.wait(PATIENCE_SECONDS)
            return
        with self._control(), lease:
            if try_lock(lease):
                self._stop(self.stop_signal)
                with contextlib.suppress(OSError):
                    self.sockets.rmdir()

    @property
    def sockets(self) -> Path:
        return (self.state / "sockets").readlink()

    @property
    def pid(self) -> int:
        return int(self.pid_file.read_text().partition("\n")[0])

    def is_running(self) -> bool:
        """Raise `LaunchError` if the directory is no longer the one that was entered."""
        if self._has_moved():
            raise LaunchError(f"{self.data} was moved or removed while it was in use.")
        if self._process:
            self._process.poll()
        with (self.state / "alive").open("ab") as alive:
            try:
                fcntl.flock(alive, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
            return False

    def start(self) -> None:
        """Return once the server answers, whoever started it."""
        with self._control():
            started = False
            deadline = time.monotonic() + PATIENCE_SECONDS
            while time.monotonic() < deadline:
                if self.is_running():
                    if self.answers():
                        return
                elif started:
                    break
                else:
                    self._launch()
                    started = True
                time.sleep(0.05)
        raise LaunchError(f"{self.name} did not start: {self.last_words()} (see {self.log}).")

    def stop(self, how: signal.Signals | None = None) -> None:
        with self._control():
            self._stop(how or self.stop_signal)

    def last_words(self) -> str:
        lines = self.log.read_text(errors="replace").strip().splitlines()[-10:] or ["no output"]
        grave = [line for line in lines if "FATAL" in line or "error:" in line]
        return (grave or lines)[-1].strip()

    @contextlib.contextmanager
    def _control(self) -> Iterator[None]:
        with (self.state / "control").open("ab") as control:
            fcntl.flock(control, fcntl.LOCK_EX)
            yield

    def _launch(self) -> None:
        if not self._sockets_are_usable():  # Otherwise, running workers know the address.
            self._make_socket_directory()
        # None of its processes lives, and the id in here may be a stranger's by now.
        self.pid_file.unlink(missing_ok=True)
        with (self.state / "alive").open("ab") as alive, self.log.open("ab") as log:
            fcntl.flock(alive, fcntl.LOCK_EX)
            # In a session of its own, Ctrl-C does not stop it before the workers have finished.
            self._process = self.spawn(
                alive.fileno(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                start_new_session=True,
            )

    def _stop(self, how: signal.Signals) -> None:
        told = False
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.is_running() and time.monotonic() < deadline:
            if not told:
                # One that is still starting has not written its id yet.
                with contextlib.suppress(FileNotFoundError, ValueError, ProcessLookupError):
                    os.kill(self.pid, how)
                    told = True
            time.sleep(0.02)

    def _has_moved(self) -> bool:
        if self._lease is None:
            return False
        try:
            there = (self.state / "users").stat()
        except (FileNotFoundError, NotADirectoryError):
            return True
        return not os.path.samestat(there, os.fstat(self._lease.fileno()))

    def _disown_strange_sockets(self, lease: IO[bytes]) -> None:
        """Drop a link that was copied here, or that was made before the directory moved."""
        deadline = time.monotonic() + LEAVING_SECONDS
        while not try_lock(lease):
            if self._sockets_are_usable() or not self.is_running():
                return  # Whoever came first has seen to the link.
            if time.monotonic() > deadline:
                raise LaunchError(f"{self.data} is in use under another path: stop that first.")
            time.sleep(0.05)
        if not (self.is_running() and self._sockets_are_usable()):
            self._stop(self.stop_signal)
            self._forget_sockets()

    def _sockets_are_usable(self) -> bool:
        """Whoever can reach the socket is trusted, so its directory must be private."""
        try:
            found, place = self.sockets.lstat(), self.sockets.parent
            in_place = place == SHORT_PLACE or place.samefile(self.state)
        except OSError:
            return False
        ours = stat.S_ISDIR(found.st_mode) and found.st_uid == self.owner[0]
        return in_place and ours and not found.st_mode & 0o077

    def _forget_sockets(self) -> None:
        """What the link points to is left alone, unless it is in here: it may be the original's."""
        for path in self.state.iterdir():
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
        (self.state / "sockets").unlink(missing_ok=True)

    def _make_socket_directory(self) -> None:
        """The name is new, so workers of a site that once had this path cannot find it."""
        self._forget_sockets()
        directory = self.state / secrets.token_hex(4)
        usable = len(bytes(directory)) <= LONGEST_SOCKET_DIRECTORY and "," not in str(directory)
        if usable and self.owner[0] == os.geteuid():
            directory.mkdir(mode=0o700)
        else:
            directory = Path(tempfile.mkdtemp(prefix="beaconfield-", dir=SHORT_PLACE))
            os.chown(directory, *self.owner)
        (self.state / "sockets").symlink_to(directory)
