"""A log as the mouse clicks that have the same effect in a desktop program."""

from collections.abc import Iterator, Sequence
from enum import IntEnum

from ..board import Board
from ..game import Game
from ..grid import Cell
from ..log import MARKS, Entry, Kind, Playthrough
from ..review import Step, steps_of


class Button(IntEnum):
    """EVF's code for a press. That of its release is one more."""

    LEFT = 2
    RIGHT = 4
    MIDDLE = 6


Click = tuple[Button, Cell]


def clicks_of(board: Board, entries: Sequence[Entry]) -> Iterator[tuple[Button, int, Cell]]:
    """Yield each click with its time. Question marks are left out, and a hint is a plain open."""
    play = Playthrough(board)
    desktop = _Desktop(play.field)
    for step in steps_of(play, entries):
        for button, cell in desktop.follow(step):
            yield button, step.clock_ms, cell


class _Desktop:
    """The other program's field, which follows ours one move behind."""

    def __init__(self, ours: Game) -> None:
        board = ours.board
        self._ours = ours
        self._field = Game(board)
        self._opening_of: dict[Cell, list[Cell]] = {}
        for indexes in board.needed_opens():
            if not board.numbers[indexes[0]]:
                blanks = [board.grid.cells[index] for index in indexes]
                self._opening_of.update(dict.fromkeys(blanks, blanks))

    def follow(self, step: Step) -> Iterator[Click]:
        kind, cell = step.entry.kind, (step.entry.x, step.entry.y)
        if kind in MARKS or kind is Kind.HINT:
            theirs, ours = self._field.symbol(*cell), self._ours.symbol(*cell)
            if theirs.isdigit() or (theirs == "F") != (ours == "F"):
                self._field.mark(*cell)
                yield Button.RIGHT, cell
        if kind in (Kind.OPEN, Kind.HINT):
            yield from self._open(cell)
        elif kind is Kind.CHORD:
            yield from self._chord(cell, step.chosen)

    def _open(self, cell: Cell) -> Iterator[Click]:
        """Open a cell, without letting an unfinished opening count towards the solved 3BV.

        ms-toollib takes an opening for finished unless a flag stands in it. Where beacons cut one
        in parts and have since been lifted, a flag is set there for the length of the click.
        """
        left = self._left_closed(cell, self._field) if self._field.open(*cell) else []
        flagged = any(self._field.symbol(*blank) == "F" for blank in left)
        guard = [] if flagged else [(Button.RIGHT, blank) for blank in left[:1]]
        yield from (*guard, (Button.LEFT, cell), *guard)

    def _chord(self, cell: Cell, chosen: list[Cell]) -> Iterator[Click]:
        """Other programs do not chord on a blank, and miscount a chord into a divided opening."""
        on_blank = bool(chosen) and cell in self._opening_of
        if not on_blank and not any(self._left_closed(each, self._ours) for each in chosen):
            self._field.chord(*cell)
            yield Button.MIDDLE, cell
            return
        mines = self._field.board.mines
        for each in [
            *(c for c in chosen if c not in mines),
            *sorted(mines.intersection(chosen))[:1],
        ]:
            if not self._field.symbol(*each).isdigit():
                yield from self._open(each)

    def _left_closed(self, cell: Cell, field: Game) -> list[Cell]:
        """List the closed blanks of the opening that a cell belongs to."""
        return [blank for blank in self._opening_of.get(cell, ()) if field.symbol(*blank) != "0"]
