"""What a player sees, as clues, and the cheap reasoning on them."""

from collections.abc import Iterable
from dataclasses import dataclass

from .bits import BitGrid, bit_grid_of, bits_of
from .grid import read_drawing

Clue = tuple[int, int]
"""A mask of closed cells, and how many mines lie among them."""

_CLOSED_BITS = str.maketrans("012345678#F?", "000000000111")
_NUMBER_BITS = str.maketrans("012345678#F?", "011111111000")
_BEACON_BITS = str.maketrans("012345678#F?", "000000000010")


class Contradiction(ValueError):
    """No layout of mines fits the clues."""

    def __init__(self, message: str = "No layout of mines fits these numbers.") -> None:
        super().__init__(message)


@dataclass(frozen=True, slots=True)
class Position:
    """A view and its total of mines. Marks are just closed cells, unless they are ``given``."""

    grid: BitGrid
    closed: int
    mines: int
    clues: dict[int, Clue]
    """The clue of each number that has a closed neighbour, by the number's bit."""
    given: int = 0
    """Beacons that are trusted. They are off the numbers and the total, and not in ``closed``."""

    @classmethod
    def from_view(cls, view: str, mines: int, *, trust_beacons: bool = False) -> "Position":
        plain, symbols = read_drawing(view, "012345678#F?")
        grid = bit_grid_of(plain.width, plain.height)
        padded = plain.draw(symbols).replace("\n", "0")
        closed = int(padded.translate(_CLOSED_BITS)[::-1], 2)
        if not 0 <= mines <= closed.bit_count():
            raise Contradiction(f"{mines} mines cannot lie in {closed.bit_count()} closed cells.")
        clues = {}
        telling = int(padded.translate(_NUMBER_BITS)[::-1], 2) | grid.spread(closed) & ~closed
        for bit in reversed(bits_of(telling)):
            cells, number = grid.rings[bit] & closed, int(padded[bit])
            if number > cells.bit_count():
                raise Contradiction(
                    f"The {number} at {grid.cell_at[bit]} has too few closed neighbours."
                )
            clues[bit] = (cells, number)
        position = cls(grid, closed, mines, clues)
        if trust_beacons:
            return position._without(int(padded.translate(_BEACON_BITS)[::-1], 2))
        return position

    def digit(self, number: int) -> int:
        """Return what a number shows."""
        return self.clues[number][1] + (self.grid.rings[number] & self.given).bit_count()

    def _without(self, given: int) -> "Position":
        clues = {bit: reduced(clue, given, given) for bit, clue in self.clues.items()}
        left = self.mines - given.bit_count()
        if left < 0 or any(need < 0 for _, need in clues.values()):
            raise Contradiction("More cells are marked than there are mines.")
        clues = {bit: clue for bit, clue in clues.items() if clue[0]}
        return Position(self.grid, self.closed ^ given, left, clues, given)


def reduced(clue: Clue, known: int, mines: int) -> Clue:
    """Take the known cells off a clue, and the mines among them off what it needs."""
    cells, need = clue
    return cells & ~known, need - (cells & mines).bit_count()


def cells_of(clues: Iterable[Clue]) -> int:
    mask = 0
    for cells, _ in clues:
        mask |= cells
    return mask


def settle(clues: Iterable[Clue], safe: int = 0, mines: int = 0) -> tuple[int, int, list[Clue]]:
    """Apply the one-number rules until they give no more.

    Return the safe cells, the mines, and what the clues still say about the other cells.
    """
    known = safe | mines
    while True:
        before = known
        rest = []
        for cells, need in clues:
            if decided := cells & known:
                need -= (decided & mines).bit_count()
                cells ^= decided
            size = cells.bit_count()
            if 0 < need < size:
                rest.append((cells, need))
            elif need == 0:
                known |= cells
            elif need == size:
                known |= cells
                mines |= cells
            else:
                raise Contradiction
        if known == before:
            return known ^ mines, mines, rest
        # Going back the other way carries a chain of deductions in either direction.
        clues = reversed(rest)


def split(clues: Iterable[Clue]) -> list[list[Clue]]:
    """Part the clues into regions that share no cell, the smallest first."""
    regions: list[tuple[int, list[Clue]]] = []
    for clue in sorted(set(clues)):
        reach, members = clue[0], [clue]
        apart = []
        for region in regions:
            if region[0] & clue[0]:
                reach |= region[0]
                members = region[1] + members
            else:
                apart.append(region)
        apart.append((reach, members))
        regions = apart
    return sorted((members for _, members in regions), key=len)


def clues_by_cell(clues: Iterable[Clue]) -> dict[int, list[int]]:
    """Map each cell's bit to the places, in ``clues``, of those that touch it."""
    touching: dict[int, list[int]] = {}
    for place, (cells, _) in enumerate(clues):
        for bit in bits_of(cells):
            touching.setdefault(bit, []).append(place)
    return touching
