"""Play a known layout with only some of a player's steps, to see where those get stuck."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations
from random import Random

from games.engine import Board, Cell
from games.engine.bits import BitGrid, bits_of
from games.engine.clues import Clue, cells_of
from games.engine.solver import deduce

MOST_COUNTED_CELLS = 12
MOST_COUNTED_NUMBERS = 3


@dataclass(frozen=True, slots=True)
class Field:
    """A layout and the cells of it that are neither open nor marked, as masks."""

    grid: BitGrid
    mines: int
    undecided: int

    def clues(self) -> dict[int, Clue]:
        """Give what each number says of the undecided cells, by the number's bit."""
        grid, mines, undecided = self.grid, self.mines, self.undecided
        return {
            bit: (cells := grid.rings[bit] & undecided, (cells & mines).bit_count())
            for bit in reversed(bits_of(grid.spread(undecided) & ~(undecided | mines)))
        }

    def after(self, decided: int) -> "Field":
        """Open or mark these cells, and go on by the one-number rules until they stick.

        A number decides its cells when they are all mines or all safe.
        """
        spread, mines, undecided = self.grid.spread, self.mines, self.undecided & ~decided
        while True:
            opened = self.grid.everything & ~(mines | undecided)
            torn = spread(undecided & mines) & spread(undecided & ~mines)
            decided = spread(opened & ~torn) & undecided
            if not decided:
                return Field(self.grid, mines, undecided)
            undecided ^= decided

    def played(self, *steps: "Step") -> "Field":
        """Go on until all these steps stick, always by the first that decides a cell."""
        field = self
        while not field.cleared and (decided := field.first_of(*steps)):
            field = field.after(decided)
        return field

    def first_of(self, *steps: "Step", among: int = -1) -> int:
        """Give the cells of the first step that decides any of those in ``among``."""
        return next(filter(None, (step(self) & among for step in steps)), 0)

    @property
    def cleared(self) -> bool:
        return not self.undecided & ~self.mines

    def board(self) -> Board:
        return Board(self.grid.width, self.grid.height, self.grid.cells(self.mines))

    def view(self) -> str:
        grid, mines = self.grid, self.mines

        def symbol(bit: int) -> str:
            if self.undecided >> bit & 1:
                return "#"
            return "F" if mines >> bit & 1 else str((grid.rings[bit] & mines).bit_count())

        rows = (grid.bits[y * grid.width : (y + 1) * grid.width] for y in range(grid.height))
        return "\n".join("".join(map(symbol, row)) for row in rows)


Step = Callable[[Field], int]
"""Gives the cells that one kind of deduction decides, where the one-number rules are stuck."""


def deal(grid: BitGrid, mines: int, first: Cell, rng: Random) -> Field:
    """Lay mines as a classic game does, and play as far as the one-number rules go."""
    clear = grid.spread(grid.mask([first]))
    layout = sum(1 << bit for bit in rng.sample(bits_of(grid.everything ^ clear), mines))
    return Field(grid, layout, grid.everything).after(clear)


def _pairs(field: Field, wanted: Callable[[int, int], bool]) -> int:
    """Compare the pairs that are ``wanted`` for what they need, the lesser first.

    Where one has just room for the difference in cells of its own, those are mines, and the
    other's own cells are safe.
    """
    decided = 0
    for one, other in combinations(set(field.clues().values()), 2):
        if one[0] & other[0]:
            for (low, less), (high, more) in ((one, other), (other, one)):
                if (high & ~low).bit_count() == more - less and wanted(less, more):
                    decided |= low ^ high
    return decided


def one_one(field: Field) -> int:
    return _pairs(field, lambda less, more: less == more == 1)


def equal_pairs(field: Field) -> int:
    """The 1-1, and the same idea with two 2s or two 3s."""
    return _pairs(field, lambda less, more: less == more)


def one_two(field: Field) -> int:
    return _pairs(field, lambda less, more: (less, more) == (1, 2))


def any_pair(field: Field) -> int:
    """This covers 1-2-1 and 1-2-2-1: a pair in them gives a mine, and one number the rest."""
    return _pairs(field, lambda less, more: True)


def all_numbers(field: Field) -> int:
    found = deduce(field.clues().values())
    return found.safe | found.mines


def three_numbers(field: Field) -> int:
    provable, decided = all_numbers(field), 0
    clues = set(field.clues().values()) if provable else set()
    for middle in clues:
        for ends in combinations((c for c in clues if c[0] & middle[0] and c != middle), 2):
            if cells_of([middle, *ends]) & provable & ~decided:
                found = deduce([middle, *ends])
                decided |= found.safe | found.mines
    return decided


def mine_count(field: Field) -> int:
    """Near the end, add up a few numbers that share no cell, and compare with the mines left."""
    if field.undecided.bit_count() > MOST_COUNTED_CELLS:
        return 0
    decided = 0
    for counted in _apart(set(field.clues().values())):
        rest = field.undecided & ~counted
        if rest & field.mines in (0, rest):
            decided |= rest
    return decided


def _apart(clues: set[Clue]) -> Iterator[int]:
    for size in range(MOST_COUNTED_NUMBERS + 1):
        for some in combinations(clues, size):
            if sum(cells for cells, _ in some) == cells_of(some):
                yield cells_of(some)
