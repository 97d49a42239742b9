"""A game's log, and the state that folding it over a board gives."""

from collections.abc import Iterable
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from .board import Board
from .game import Change, Game, Mark, Status
from .grid import Cell


class Kind(IntEnum):
    """What an entry does. These numbers are stored: add to them, never change them."""

    OPEN = 1
    CHORD = 2
    BEACON = 3
    QUESTION = 4
    CLEAR = 5
    HINT = 6
    PAUSE = 7
    HIDDEN = 8
    AWAY = 9
    RESUME = 10
    RESIGN = 11


MARKS = {Kind.BEACON: Mark.BEACON, Kind.QUESTION: Mark.QUESTION, Kind.CLEAR: Mark.NONE}
CLICKS = frozenset({Kind.OPEN, Kind.CHORD, *MARKS})
STOPS = frozenset({Kind.PAUSE, Kind.HIDDEN, Kind.AWAY})
ABANDONED = "abandoned"


class Entry(NamedTuple):
    """One line of a log. Its number is its place there, from 1.

    A hint stores the cell that it opened, so a log means the same whatever the solver becomes.
    """

    kind: Kind
    x: int = 0
    y: int = 0
    at: int = 0
    """Milliseconds since the start on the server's clock, stopped time included."""
    move_id: int = 0
    """The client's name for the move; 0 for one that the server made."""
    client_ms: int | None = None
    seat: int = 0
    tab: int = 0


def dealt_moves(entries: Iterable[Entry]) -> list[Entry]:
    """Return the moves that the server made for the player at the start."""
    return list(takewhile(lambda e: e.kind in CLICKS and not (e.at or e.move_id), entries))


def head_start_of(entries: Iterable[Entry]) -> int:
    """Count a practice game's dealt moves, unless they are only the usual first click."""
    dealt = len(dealt_moves(entries))
    return dealt if dealt > 1 else 0


class Playthrough:
    """The field, the clock and the tallies after some entries of a log."""

    def __init__(self, board: Board, entries: Iterable[Entry] = ()) -> None:
        self.field = Game(board)
        self.number = 0
        self.at = 0
        self.stopped: Kind | None = None
        self.tab = 0
        self.hints = 0
        self.clicks = 0
        self.resigned = False
        self.ever_flagged = False
        self.move_ids: set[int] = set()
        self.beacon_seats: dict[Cell, int] = {}
        self._running_ms = 0
        for entry in entries:
            self.apply(entry)

    @property
    def status(self) -> str:
        return ABANDONED if self.resigned else self.field.status.value

    @property
    def over(self) -> bool:
        return self.resigned or self.field.status is not Status.PLAYING

    @property
    def no_flags(self) -> bool:
        """Whether this is an NF win: no beacon was ever set, not even one that was taken back."""
        return self.field.status is Status.WON and not self.ever_flagged

    def time_ms(self, at: int = 0) -> int:
        """Read the clock, which leaves stopped time out, at `at` or else at the last entry."""
        if self.stopped or self.over:
            return self._running_ms
        return self._running_ms + max(0, at - self.at)

    def apply(self, entry: Entry) -> list[Change]:
        """Fold in the next entry, and return the cells that it changed."""
        if self.over:
            raise ValueError(f"The game ended at entry {self.number} and takes no more.")
        clock = self.time_ms(entry.at)  # Read first: the move may end the game, which stops it.
        changes = self._move(entry)
        self._running_ms = clock
        self.at = max(self.at, entry.at)
        self.number += 1
        if entry.move_id:
            self.move_ids.add(entry.move_id)
        if entry.kind in STOPS:
            self.stopped = entry.kind
        elif entry.kind is Kind.RESIGN:
            self.resigned = True
        else:
            self.stopped = None
            self.tab = entry.tab
        return changes

    def _move(self, entry: Entry) -> list[Change]:
        kind, x, y = entry.kind, entry.x, entry.y
        if kind is Kind.HINT:
            self.field.set_mark(x, y, Mark.NONE)
            self.beacon_seats.pop((x, y), None)
            self.hints += 1
            return self.field.open(x, y)
        if kind not in CLICKS:
            return []
        if kind is Kind.OPEN:
            changes = self.field.open(x, y)
        elif kind is Kind.CHORD:
            changes = self.field.chord(x, y)
        elif changes := self.field.set_mark(x, y, MARKS[kind]):
            if kind is Kind.BEACON:
                self.beacon_seats[x, y] = entry.seat
                self.ever_flagged = True
            else:
                self.beacon_seats.pop((x, y), None)
        self.clicks += 1
        return changes
