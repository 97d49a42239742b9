"""The little that we need from a file and that ms-toollib does not hand over."""

import re
import struct

from games.engine.formats.evf import SOFTWARE

_AVF_MARKS_ON = re.compile(rb"\x11.\[[0-3]\|", re.DOTALL)
_MVF_VERSION, _MVF_MARKS = 27, 96
# By version: where the sections' lengths are, how many come before the settings, and the first one.
_RMV_LAYOUTS = {1: (10, 5, 28), 2: (12, 4, 30)}
_OWN_EVF = re.compile(rb"\x03.{14}%b\0(?:[^\0]*\0){3}(\d{1,18})\0" % SOFTWARE.encode(), re.DOTALL)


def is_clone_097(mvf: bytes) -> bool:
    """Other versions of Minesweeper Clone write another MVF, which ms-toollib cannot read."""
    return mvf[_MVF_VERSION : _MVF_VERSION + 1] in (b"5", b"")


def has_question_marks(data: bytes, format_name: str) -> bool:
    """Say whether a file that has been parsed was played with question marks on.

    EVF has a bit for it, which Metasweeper leaves at "on" although it plays without them.
    """
    if format_name == "AVF":
        return _AVF_MARKS_ON.search(data, 0, data.find(b"|B")) is not None
    if format_name == "MVF":
        return any(data[_MVF_MARKS : _MVF_MARKS + 1])
    if format_name == "RMV":
        lengths_at, count, first = _RMV_LAYOUTS[data[5]]
        settings = first + sum(struct.unpack_from(f">{count}H", data, lengths_at))
        return any(data[settings : settings + 1])
    return False


def own_export_started_us(data: bytes) -> int | None:
    """Return when the game began, if the file is this program's own EVF."""
    own = _OWN_EVF.match(data)
    return int(own[1]) if own else None
