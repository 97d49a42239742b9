"""For development: noticing edits to the Python, and answering while it does not load."""

import contextlib
import socket
from pathlib import Path

from django.apps import apps
from django.conf import settings

_NOTICE = b"The site's code does not load. The terminal has the traceback.\n"
_ANSWER = (
    b"HTTP/1.1 500 Internal Server Error\r\nContent-Type: text/plain\r\nRefresh: 2\r\n"
    b"Connection: close\r\nContent-Length: %d\r\n\r\n%s" % (len(_NOTICE), _NOTICE)
)


class SourceWatcher:
    """Django's reloader sees only what its own process has imported, and ours serves nothing."""

    def __init__(self) -> None:
        folders = (Path(app.path) for app in apps.get_app_configs())
        self._folders = [settings.BASE_DIR / "config"]
        self._folders += [folder for folder in folders if "site-packages" not in folder.parts]
        self._seen = self._look()

    def changed(self) -> Path | None:
        """Return a file that was edited, added or removed since the last call."""
        before, self._seen = self._seen, self._look()
        return min((path for path, _ in before ^ self._seen), default=None)

    def _look(self) -> set[tuple[Path, int]]:
        found = set()
        for folder in self._folders:
            with contextlib.suppress(OSError):  # A branch is being switched.
                for path in folder.rglob("[!.]*.py"):
                    found.add((path, path.stat().st_mtime_ns))
        return found


def say_that_the_code_is_broken(listener: socket.socket) -> None:
    with contextlib.suppress(OSError), listener.accept()[0] as visitor:
        visitor.settimeout(0.2)
        visitor.recv(2**16)
        visitor.sendall(_ANSWER)
