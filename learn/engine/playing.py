"""Play a known layout with only some of a player's steps, to see where those get stuck."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from games.engine.bits import BitGrid, bits_of
from games.engine.clues import Clue


@dataclass(frozen=True, slots=True)
class Field:
    """A layout and the cells of it that are still undecided, as masks."""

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

    @property
    def cleared(self) -> bool:
        return not self.undecided & ~self.mines


Step = Callable[[Field], int]
"""The cells that one kind of deduction decides, of a field where one-number rules are stuck."""


def pairs(field: Field) -> Iterator[tuple[tuple[int, int], int]]:
    """Yield what two numbers need, the lesser first, and the cells that they decide.

    They decide the cells that they do not share when one has room for no more than the
    difference, so that its own cells are mines and the other's are safe.
    """
    for one, other in combinations(set(field.clues().values()), 2):
        if one[0] & other[0]:
            for (low, less), (high, more) in ((one, other), (other, one)):
                if (high & ~low).bit_count() == more - less:
                    yield (less, more), low ^ high


def by_pairs(field: Field, *kinds: tuple[int, int]) -> int:
    """Give the cells that pairs of these kinds decide, or pairs of any kind."""
    decided = 0
    for needs, cells in pairs(field):
        if not kinds or needs in kinds:
            decided |= cells
    return decided
