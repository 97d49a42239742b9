"""The geometry of a field. Inside the engine a cell is its index, ``y * width + x``."""

from functools import lru_cache

Cell = tuple[int, int]


class Grid:
    """Look-up tables for one size of field, shared by every board of that size."""

    __slots__ = ("around", "cells", "height", "width")

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.cells: tuple[Cell, ...] = tuple((x, y) for y in range(height) for x in range(width))
        self.around: tuple[tuple[int, ...], ...] = tuple(
            tuple(
                row * width + column
                for row in range(max(y - 1, 0), min(y + 2, height))
                for column in range(max(x - 1, 0), min(x + 2, width))
                if column != x or row != y
            )
            for x, y in self.cells
        )

    def index(self, x: int, y: int) -> int:
        if not (0 <= x < self.width and 0 <= y < self.height):
            raise ValueError(f"Cell ({x}, {y}) is off the {self.width} × {self.height} board.")
        return y * self.width + x

    def draw(self, symbols: str) -> str:
        """Break one symbol for each cell into a line for each row."""
        width = self.width
        return "\n".join(symbols[start : start + width] for start in range(0, len(symbols), width))


@lru_cache(maxsize=48)
def grid_of(width: int, height: int) -> Grid:
    if width < 1 or height < 1:
        raise ValueError(f"A board needs at least one row and column, not {width} × {height}.")
    return Grid(width, height)


def read_drawing(text: str, alphabet: str) -> tuple[Grid, str]:
    """Return the grid of a field drawn as text, and its symbols as one string.

    Letter case, line endings, a byte-order mark, blank lines and spaces make no difference.
    """
    lines = text.lstrip("\ufeff").upper().splitlines()
    rows = [row for line in lines if (row := "".join(line.split()))]
    if not rows:
        raise ValueError("The board is empty.")
    width = len(rows[0])
    for y, row in enumerate(rows):
        if len(row) != width:
            raise ValueError(f"Row {y + 1} has {len(row)} cells, but row 1 has {width}.")
        if stray := row.strip(alphabet):
            raise ValueError(f"Row {y + 1} holds {stray[0]!r}; a cell is one of {alphabet!r}.")
    return grid_of(width, len(rows)), "".join(rows)
