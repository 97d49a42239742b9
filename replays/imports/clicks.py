"""What the mouse did in a desktop program, as the moves that have the same effect here."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from games.engine import Board, Cell
from games.engine.log import Entry, Kind, Playthrough

# EVF's names: a button and then c for a press or r for a release, or the button alone for whichever
# comes next. cc presses both buttons, and pf is a flag that was set before the recording began.
ACTIONS = frozenset(("lc", "lr", "l", "rc", "rr", "r", "mc", "mr", "m", "cc", "pf"))
_BOTH = frozenset("lr")


class MouseEvent(NamedTuple):
    action: str
    ms: int
    cell: Cell
    """It may lie off the board."""


def moves_of(
    board: Board, events: Iterable[MouseEvent], *, question_marks: bool
) -> Iterator[Entry]:
    """Yield each click on the board, wasted ones too, at the file's time, until the game ends."""
    play = Playthrough(board)
    mouse = _Mouse(play, question_marks=question_marks)
    for event in events:
        if move := mouse.follow(event):
            play.apply(move)
            yield move
            if play.over:
                return


class _Mouse:
    """The left button opens as it rises, and the right one marks as it falls.

    With both down, the first to rise chords, and the other then does nothing.
    """

    def __init__(self, play: Playthrough, *, question_marks: bool) -> None:
        self._field = play.field
        self._next_mark = {"F": Kind.QUESTION if question_marks else Kind.CLEAR, "?": Kind.CLEAR}
        self._down: set[str] = set()
        self._would_open = False
        # A right press on an open cell is a wasted click only if no chord comes of it.
        self._would_waste: Entry | None = None

    def follow(self, event: MouseEvent) -> Entry | None:
        if event.action == "pf":
            return self._move(Kind.BEACON, event)
        if event.action == "cc":
            self._down |= _BOTH
            return None
        button, edge = event.action[0], event.action[1:]
        if edge == "r" or (not edge and button in self._down):
            return self._release(button, event)
        return None if button in self._down else self._press(button, event)

    def _press(self, button: str, event: MouseEvent) -> Entry | None:
        self._down.add(button)
        if button == "m" or self._down >= _BOTH:
            return None
        if button == "l":
            self._would_open = True
            return None
        if (move := self._move(Kind.BEACON, event)) is None:
            return None
        symbol = self._field.symbol(*event.cell)
        if symbol.isdigit():
            self._would_waste = move
            return None
        return move._replace(kind=self._next_mark.get(symbol, Kind.BEACON))

    def _release(self, button: str, event: MouseEvent) -> Entry | None:
        chords = button == "m" or self._down >= _BOTH
        self._down.discard(button)
        move = None
        if chords and self._field.opened:
            move = self._move(Kind.CHORD, event)
        elif not chords and button == "r":
            move = self._would_waste
        elif not chords and self._would_open:
            move = self._move(Kind.OPEN, event)
        if button != "m":
            self._would_open, self._would_waste = False, None
        return move

    def _move(self, kind: Kind, event: MouseEvent) -> Entry | None:
        (x, y), board = event.cell, self._field.board
        return Entry(kind, x, y, event.ms) if x < board.width and y < board.height else None
