"""EVF 3, the open replay format: a header, the layout, and what the mouse did."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from ..board import MINE, Board
from ..game import Status
from ..log import STOPS, Entry, Kind, Playthrough
from .mouse import Button, clicks_of

VERSION = 3
SOFTWARE = "Beaconfield"
CELL_PIXELS = 16
LONGEST_MS = 2**24 - 1
"""About 4 hours 40 minutes. Later events all carry this time."""

_COMPLETED, _FAIR, _NO_FLAGS = 0x80, 0x20, 0x10
_QUESTION_MARKS_OFF = 0x80
_NO_CHECKSUM = b"\xff"


class _Rules(IntEnum):
    SEEN_BEFORE = 1
    OPENING_GUARANTEED = 4
    NO_GUESS = 5


@dataclass(frozen=True, kw_only=True)
class Recording:
    board: Board
    entries: Sequence[Entry]
    player: str = ""
    started_us: int = 0
    """Microseconds since 1970."""
    no_guess: bool = False
    practice: bool = False
    in_good_standing: bool = True
    """False for what the log cannot show to be unfair, such as a disqualified or co-op game."""


def _time(ms: int) -> bytes:
    return min(ms, LONGEST_MS).to_bytes(3)


def _layout(board: Board) -> bytes:
    bits = "".join("1" if number == MINE else "0" for number in board.numbers)
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8)


def _summary(recording: Recording, play: Playthrough, *, flagged: bool) -> int:
    won = play.field.status is Status.WON
    helped = any(e.kind is Kind.HINT or e.kind in STOPS for e in recording.entries)
    fair = won and recording.in_good_standing and not (helped or recording.practice)
    return won * _COMPLETED | fair * _FAIR | (not flagged) * _NO_FLAGS


def write_evf(recording: Recording) -> bytes:
    """Times leave stops out. The file is never marked official, and carries no checksum."""
    board = recording.board
    play = Playthrough(board, recording.entries)
    clicks = list(clicks_of(board, recording.entries))
    rules = _Rules.NO_GUESS if recording.no_guess else _Rules.OPENING_GUARANTEED
    header = struct.pack(
        ">5BHBHH",
        VERSION,
        _summary(recording, play, flagged=any(click[0] is Button.RIGHT for click in clicks)),
        _QUESTION_MARKS_OFF,
        board.height,
        board.width,
        board.mine_count,
        CELL_PIXELS,
        _Rules.SEEN_BEFORE if recording.practice else rules,
        board.three_bv,
    )
    championship = unique_name = country = device = ""
    started, ended = recording.started_us, recording.started_us + play.at * 1000
    texts = (SOFTWARE, recording.player, championship, unique_name, started, ended, country, device)
    events = (
        bytes([code]) + _time(ms) + struct.pack(">HH", *(_middle_of(axis) for axis in cell))
        for button, ms, cell in clicks
        for code in (button, button + 1)
    )
    return b"".join(
        (
            header,
            _time(play.time_ms()),
            *(str(text).replace("\0", "").encode() + b"\0" for text in texts),
            _layout(board),
            *events,
            _NO_CHECKSUM,
        )
    )


def _middle_of(axis: int) -> int:
    return axis * CELL_PIXELS + CELL_PIXELS // 2
