"""Static files, served under one fingerprint of them all: /static/<fingerprint>/games/board.js.

A hash in each file's name would need the imports inside ES modules rewritten, which fails on
cycles and computed paths. With the hash in the directory, relative imports work as written.
"""

import functools
import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles import finders
from django.contrib.staticfiles.storage import StaticFilesStorage
from servestatic import ServeStaticASGI
from servestatic.compress import Compressor

from core.private_apis.servestatic_files import SmallFiles

# A page that stays open through an upgrade can still load the modules that match it.
VERSIONS_KEPT = 3

_INDENT_OR_COMMENT = re.compile(r"^ *(?://.*|/\*(?:(?!\*/)[\s\S])*\*/$)?", re.MULTILINE)


def _found() -> Iterator[tuple[str, Any]]:
    for finder in finders.get_finders():
        yield from finder.list([".*"])


@functools.cache
def _sources() -> dict[str, Path]:
    # Reversed, so that the first app with a name wins, as it does in Django.
    return {name: Path(storage.path(name)) for name, storage in reversed(list(_found()))}


@functools.cache
def fingerprint() -> str:
    digest = hashlib.sha256()
    for name, source in sorted(_sources().items()):
        digest.update(name.encode() + hashlib.sha256(source.read_bytes()).digest())
    return digest.hexdigest()[:12]


class FingerprintedStorage(StaticFilesStorage):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A page names some 35 files, and Django parses and joins each address anew.
        self._joined = functools.lru_cache(maxsize=1024)(super().url)

    def url(self, name: str | None) -> str:
        return self._joined(name if settings.DEVELOPING else f"{fingerprint()}/{name}")


def without_comments(code: str) -> str:
    """Drop indents and whole-line comments, a fifth of the compressed size. Line numbers stay.

    A minifier would need Node.js, or misread nested template literals.
    """
    if any(line.count("`") % 2 for line in code.splitlines()):  # A string may span lines.
        return code
    return _INDENT_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), code)


def _is_our_code(name: str) -> bool:
    return name.partition("/")[0] in settings.OWN_APPS and name.endswith((".css", ".js"))


def collect() -> None:
    """Copy and compress this version's files into the data directory, unless they are there."""
    root = Path(settings.STATIC_ROOT)
    version = root / fingerprint()
    if version.is_dir():
        version.touch()
        return
    root.mkdir(parents=True, exist_ok=True)
    compressor = Compressor(use_brotli=False, use_zstd=False, quiet=True)
    with tempfile.TemporaryDirectory(dir=root.parent, prefix="static-") as scratch:
        draft = Path(scratch, "files")
        for name, source in _sources().items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            content = source.read_bytes()
            if _is_our_code(name):
                content = without_comments(content.decode()).encode()
            (draft / name).write_bytes(content)
            if compressor.should_compress(name):
                compressor.compress(str(draft / name))
        try:
            draft.rename(version)
        except OSError:
            if not version.is_dir():  # Otherwise another process got there first.
                raise
    for old in sorted(root.iterdir(), key=lambda path: path.stat().st_mtime)[:-VERSIONS_KEPT]:
        shutil.rmtree(old, ignore_errors=True)


def with_static_files(application: Any) -> Any:
    """Answer requests for static files before they cost a thread or a database connection."""
    if settings.DEVELOPING:
        server = ServeStaticASGI(application, autorefresh=True, max_age=0)
        for location in {storage.location for _, storage in _found()}:
            server.add_files(location, prefix=settings.STATIC_URL)
        return server
    collect()
    return SmallFiles(
        application,
        root=settings.STATIC_ROOT,
        prefix=settings.STATIC_URL,
        immutable_file_test=lambda path, url: True,
    )
