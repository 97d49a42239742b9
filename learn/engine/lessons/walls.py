"""The pairs of numbers that give a safe cell, and the shape of the wall that each stands at."""

from collections.abc import Iterator
from enum import Enum
from itertools import permutations
from typing import NamedTuple

from learn.engine.playing import Field


class Shape(Enum):
    FLAT = "flat"
    """All the closed cells of both numbers lie in one line beside them."""
    CORNER = "corner"
    """The number that is filled has closed cells on two sides that meet, and one between them."""
    HOLE = "hole"
    """That number has a closed cell on each side, and its neighbour stands in front of it."""
    OTHER = "other"


class Pair(NamedTuple):
    """The `other` number puts enough mines into the shared cells to fill the `filled` one."""

    filled: int
    other: int
    needs: tuple[int, int]
    shape: Shape


def safe_pairs(field: Field) -> Iterator[Pair]:
    for (filled, (own, less)), (other, (theirs, more)) in permutations(field.clues().items(), 2):
        if own & theirs and own & ~theirs and (theirs & ~own).bit_count() == more - less:
            yield Pair(filled, other, (less, more), _shape(field, filled, other))


def _shape(field: Field, filled: int, other: int) -> Shape:
    grid = field.grid
    (x, y), (other_x, other_y) = grid.cell_at[filled], grid.cell_at[other]
    dx, dy = x - other_x, y - other_y
    if abs(dx) + abs(dy) != 1:
        return Shape.OTHER
    # Each cell as how far it is past the filled number, and how far to one side.
    closed = {
        ((cx - x) * dx + (cy - y) * dy, (cx - x) * dy + (cy - y) * dx)
        for cx, cy in grid.cells((grid.rings[filled] | grid.rings[other]) & field.undecided)
    }
    sides = {side for _, side in closed}
    if sides in ({1}, {-1}):
        return Shape.FLAT
    if closed >= {(0, -1), (0, 1), (1, -1), (1, 0), (1, 1)}:
        return Shape.HOLE if closed.isdisjoint({(-1, -1), (-1, 1)}) else Shape.OTHER
    for side in (-1, 1):
        if closed >= {(0, side), (1, side), (1, 0)} and (0, -side) not in closed:
            return Shape.CORNER
    return Shape.OTHER
