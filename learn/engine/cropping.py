"""Cut a position down to a window that is a board of its own, and proves just the same.

The window's numbers count only the mines inside it, so those on its edge may differ from the whole
board's. That can lose a deduction or invent one, so the solver accepts or refuses each window.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import nsmallest
from math import dist

from games.engine import Board, Cell, Proof
from games.engine.bits import BitGrid
from games.engine.clues import Clue, Position, cells_of, settle
from games.engine.proof import Study
from games.engine.solver import analyse_position, deduce

from .playing import Field
from .position import Puzzle

LEAST_SIDE = 5
GREATEST_SIDE = 9

_WINDOWS_TRIED = {GREATEST_SIDE: 500, 10: 100, 12: 100, 16: 100}
"""By their longer side. One too large for a phone is still better than no puzzle."""
_MOST_CELLS_UNCROPPED = 30 * 16
_ANSWERS_TRIED = 4
_WHOLE_STEPS = 100_000
_WINDOW_STEPS = 10_000


@dataclass(frozen=True, slots=True)
class Window:
    columns: range
    rows: range
    mask: int


@dataclass(frozen=True, slots=True)
class Whole:
    """A position before it is cropped, as masks, with what is provable in it."""

    grid: BitGrid
    layout: int
    closed: int
    plain: int
    safe: int
    mines: int

    @classmethod
    def of(cls, study: Study, layout: int) -> "Whole":
        position, analysis = study.position, study.analysis
        grid, given = position.grid, position.given
        return cls(
            grid,
            layout,
            closed=position.closed | given,
            plain=_plain_mines(position.clues.values()) | given,
            safe=grid.mask(analysis.safe),
            mines=grid.mask(analysis.mines) | given,
        )

    @property
    def undecided(self) -> int:
        return self.closed ^ self.plain

    def windows(self, around: int, greatest: int = GREATEST_SIDE) -> Iterator[Window]:
        """Yield every window that holds these cells."""
        grid = self.grid
        xs, ys = zip(*grid.cells(around), strict=True)
        all_columns = _spans(min(xs), max(xs), grid.width, greatest)
        for rows in _spans(min(ys), max(ys), grid.height, greatest):
            column = sum(1 << y * grid.stride for y in rows)
            for columns in all_columns:
                yield Window(columns, rows, column * ((1 << columns.stop) - (1 << columns.start)))

    def changed(self, window: Window) -> int:
        """Give the numbers that would be lower, for the mines that they lose."""
        return window.mask & ~self.closed & self.grid.spread(self.layout & ~window.mask)

    def is_uncut(self, window: Window, proof: Proof) -> bool:
        """Say whether a proof found in the window reads only what was true of the whole."""
        corner = window.rows.start * self.grid.stride + window.columns.start
        read = self.grid.spread(self.grid.mask(proof.numbers) << corner)
        return not (-1 if proof.uses_mine_count else read) & self.undecided & ~window.mask

    def crop(self, window: Window) -> Puzzle | None:
        """Cut the window out, if just the same is provable in it as before."""
        grid, inside = self.grid, window.mask
        closed, layout = self.closed & inside, self.layout & inside
        clues = Field(grid, layout | grid.everything & ~inside, closed).clues()
        safe, mines, _ = settle(clues.values())
        if safe & ~self.safe or mines & ~self.mines:
            return None
        found = deduce(clues.values(), _WINDOW_STEPS)
        position = Position(grid, closed, layout.bit_count(), clues)
        analysis = analyse_position(position, found, _WINDOW_STEPS)
        proven = grid.mask(analysis.safe), grid.mask(analysis.mines)
        if not analysis.complete or proven != (self.safe & inside, self.mines & inside):
            return None
        return self._draw(window, _plain_mines(clues.values()))

    def _draw(self, window: Window, plain: int) -> Puzzle:
        left, top = window.columns.start, window.rows.start
        mines = ((x - left, y - top) for x, y in self.grid.cells(self.layout & window.mask))
        board = Board(len(window.columns), len(window.rows), mines)
        bits = (1 << y * self.grid.stride + x for y in window.rows for x in window.columns)
        symbols = "".join(
            "F" if bit & plain else "#" if bit & self.closed else str(number)
            for bit, number in zip(bits, board.numbers, strict=True)
        )
        return Puzzle(board, board.grid.draw(symbols))


def _plain_mines(clues: Iterable[Clue]) -> int:
    return cells_of((cells, need) for cells, need in clues if cells.bit_count() == need)


def _spans(low: int, high: int, side: int, greatest: int) -> list[range]:
    return [
        range(start, start + length)
        for length in range(min(LEAST_SIDE, side), min(greatest, side) + 1)
        for start in range(max(high - length + 1, 0), min(low, side - length) + 1)
    ]


def puzzle_from(board: Board, view: str, near: Cell) -> Puzzle | None:
    """Make a puzzle of a position in a played game, or give None if no window is exact.

    It holds ``near`` if that is provably safe, and otherwise one of the nearest cells that are.
    The player's own marks are dropped, and a single number may give the answer.
    """
    board.grid.index(*near)
    study = Study(view, board.mine_count, _WHOLE_STEPS)
    if not (study.analysis.complete and study.analysis.safe):
        return None
    grid, safe = study.position.grid, study.analysis.safe
    whole = Whole.of(study, grid.mask(board.mines))
    by_distance = sorted(safe, key=lambda cell: (dist(cell, near), cell))
    answers = [near] if near in safe else by_distance[:_ANSWERS_TRIED]
    looked_at = grid.mask([near])

    def strangeness(window: Window) -> tuple[bool, bool, int, float]:
        closed = window.mask & whole.undecided
        share = (closed & whole.safe).bit_count() / closed.bit_count()
        return (
            not window.mask & looked_at,
            share > 1 / 2,
            whole.changed(window).bit_count(),
            share,
        )

    for greatest, tries in _WINDOWS_TRIED.items():
        windows = {
            window: None
            for answer in answers
            for window in whole.windows(grid.spread(grid.mask([answer])), greatest)
            if greatest == GREATEST_SIDE or greatest in (len(window.columns), len(window.rows))
        }
        for window in nsmallest(tries, windows, key=strangeness):
            puzzle = whole.crop(window)
            if puzzle and whole.is_uncut(window, puzzle.proof()):
                return puzzle
    if len(grid.bits) <= _MOST_CELLS_UNCROPPED:
        return whole.crop(Window(range(grid.width), range(grid.height), grid.everything))
    return None
