"""Having ms-toollib parse a replay, in a process that is allowed to die."""

import json
import os
import re
import signal
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from core.refusals import Refusal
from replays.imports.clicks import ACTIONS, MouseEvent

SECONDS = 10
MEMORY = 512 * 2**20
LARGEST_OUTPUT = 4 * 2**20
SCRIPT = Path(__file__).with_name("toollib_script.py")

# Some builds of Python need it to start. The rest of the environment may hold the site's secrets.
_INHERITED = ("LD_LIBRARY_PATH",)
# By a word in what the process said as it died.
_CAUSES = {
    "FileIsTooShort": "is cut off: it ends before its game does",
    "FileIsNotRmv": "is cut off, or of a version after 2",
    "InvalidMinePosition": "is damaged: a mine lies off its board",
    "InvalidVideoEvent": "holds a mouse event of an unknown kind",
    "Utf8Error": "is damaged: its text is in no known encoding",
    "InvalidParams": "is damaged: it holds a value that the format does not allow",
    "memory allocation": "needs more memory to read than a replay may have",
    "MemoryError": "needs more memory to read than a replay may have",
    "File too large": "holds more clicks than a game may have",
}
# ms-toollib has one such stop in its reading of AVF, at the event that Arbiter writes for Shift.
_SHIFT_CLICK = re.compile(r"avf_video\.rs.*explicit panic", re.DOTALL)
_ABORTED = "is damaged, or of a kind that the reader does not know: the reader stopped on it"


@dataclass(frozen=True, kw_only=True)
class Parsed:
    """What a file claims. The types and ranges are checked, and nothing else yet."""

    rows: list[str]
    mines: int
    mode: int
    won: bool
    """False also where the format does not say, as in AVF."""
    time_ms: int
    started_us: int
    events: list[MouseEvent]


def parse(data: bytes, format_name: str) -> Parsed:
    """Raise a `Refusal` that names the cause, if the file cannot be parsed."""
    with TemporaryDirectory(prefix="beaconfield-replay-") as scratch:
        output = _run(data, format_name, Path(scratch))
    try:
        return _checked(json.loads(output))
    except (ValueError, TypeError, KeyError, RecursionError):
        raise _unreadable(format_name, "is damaged: its figures are out of range") from None


def _unreadable(format_name: str, cause: str) -> Refusal:
    return Refusal("unreadable", f"This {format_name} file {cause}.")


def _library_folder() -> Path:
    """Find the library without importing it."""
    library = find_spec("ms_toollib")
    if library is None or library.origin is None:
        raise Refusal(
            "unavailable",
            "This site cannot read replays, because ms-toollib is not installed. "
            "Tell whoever runs it.",
        )
    return Path(library.origin).parents[1]


def _run(data: bytes, format_name: str, scratch: Path) -> bytes:
    arguments = (SCRIPT, _library_folder(), format_name, SECONDS, MEMORY, LARGEST_OUTPUT)
    too_slow = _unreadable(format_name, f"took more than {SECONDS} seconds to read")
    # Files, not pipes: the process cannot write them past its limit.
    output, errors = scratch / "output", scratch / "errors"
    with output.open("wb") as stdout, errors.open("wb") as stderr:
        try:
            status = subprocess.run(
                [sys.executable, "-I", "-S", "-B", *map(str, arguments)],
                input=data,
                stdout=stdout,
                stderr=stderr,
                cwd=scratch,
                env={name: os.environ[name] for name in _INHERITED if name in os.environ},
                timeout=SECONDS,
            ).returncode
        except subprocess.TimeoutExpired:
            raise too_slow from None
    if status == 0:
        return _start_of(output)
    if status == -signal.SIGXCPU:
        raise too_slow
    said = (_start_of(errors) + _start_of(scratch / "crash.log")).decode(errors="replace")
    if _SHIFT_CLICK.search(said):
        raise _unreadable(format_name, "holds a click with Shift down, which cannot be read")
    raise _unreadable(format_name, next((_CAUSES[w] for w in _CAUSES if w in said), _ABORTED))


def _start_of(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(LARGEST_OUTPUT)


def _whole(value: object, least: int = 0, bits: int = 32) -> int:
    if type(value) is not int or not least <= value < 2**bits:
        raise ValueError
    return value


def _checked(found: Any) -> Parsed:
    """The process has read a stranger's file, so what it says is a stranger's word too."""
    rows, pixels = found["rows"], _whole(found["cell_pixels"], least=1)
    if not all(isinstance(row, str) and len(row) == len(rows[0]) for row in rows):
        raise ValueError
    events = [
        MouseEvent(action, _whole(ms, least=-(2**32)), (_whole(x) // pixels, _whole(y) // pixels))
        for action, ms, x, y in found["events"]
    ]
    if not {event.action for event in events} <= ACTIONS:
        raise ValueError
    return Parsed(
        rows=list(rows),
        mines=_whole(found["mines"]),
        mode=_whole(found["mode"]),
        won=found["won"] is True,
        time_ms=_whole(found["time_ms"]),
        started_us=_whole(found["started_us"], bits=64),
        events=events,
    )
