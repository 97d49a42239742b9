"""Sets of cells as integers, so that one operation handles a whole field.

Cell (x, y) is bit ``y * (width + 1) + x``. The spare bit that ends each row stops a sideways
shift from wrapping into the next row.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import compress, count

from .grid import Cell, grid_of

_FLAGS = bytes.maketrans(b"01", b"\0\1")


def bits_of(mask: int) -> list[int]:
    """List the positions of the set bits, highest first."""
    if mask.bit_count() * 8 > mask.bit_length() + 64:
        # With many bits set, one pass over the binary digits beats picking them off.
        return list(
            compress(count(mask.bit_length() - 1, -1), f"{mask:b}".encode().translate(_FLAGS))
        )
    found = []
    while mask:
        bit = mask.bit_length() - 1
        found.append(bit)
        mask ^= 1 << bit
    return found


class BitGrid:
    """Masks for one size of field."""

    __slots__ = ("bits", "cell_at", "everything", "height", "rings", "stride", "width")

    def __init__(self, width: int, height: int) -> None:
        grid = grid_of(width, height)
        self.width = width
        self.height = height
        self.stride = width + 1
        self.cell_at = {y * self.stride + x: (x, y) for x, y in grid.cells}
        self.bits = tuple(self.cell_at)
        self.everything = self.mask(grid.cells)
        self.rings = {bit: self.spread(1 << bit) ^ (1 << bit) for bit in self.bits}

    def mask(self, cells: Iterable[Cell]) -> int:
        mask = 0
        for x, y in cells:
            mask |= 1 << (y * self.stride + x)
        return mask

    def cells(self, mask: int) -> frozenset[Cell]:
        return frozenset(map(self.cell_at.__getitem__, bits_of(mask)))

    def spread(self, mask: int) -> int:
        """Add every neighbour of these cells."""
        mask |= mask << 1 | mask >> 1
        return (mask | mask << self.stride | mask >> self.stride) & self.everything


@lru_cache(maxsize=24)
def bit_grid_of(width: int, height: int) -> BitGrid:
    return BitGrid(width, height)
