"""A layout of mines, and what follows from it alone."""

from collections.abc import Iterable
from functools import cached_property
from typing import NoReturn, Self

from .grid import Cell, Grid, grid_of, read_drawing

MINE = 9
"""What ``Board.numbers`` holds where a mine lies."""

_DRAWING = bytes.maketrans(bytes(range(MINE + 1)), b"." * MINE + b"*")


class Board:
    """An immutable layout of mines. It takes one byte a cell until more is asked of it."""

    width: int
    height: int
    grid: Grid
    numbers: bytes
    mine_count: int

    def __init__(self, width: int, height: int, mines: Iterable[Cell]) -> None:
        grid = grid_of(width, height)
        laid = {grid.index(x, y) for x, y in mines}
        numbers = bytearray(width * height)
        for mine in laid:
            for index in grid.around[mine]:
                numbers[index] += 1
        for mine in laid:
            numbers[mine] = MINE
        vars(self).update(
            width=width, height=height, grid=grid, numbers=bytes(numbers), mine_count=len(laid)
        )

    @classmethod
    def from_text(cls, text: str) -> Self:
        """Read a line for each row: ``*`` is a mine and ``.`` is none."""
        grid, symbols = read_drawing(text, ".*")
        mines = (cell for cell, symbol in zip(grid.cells, symbols, strict=True) if symbol == "*")
        return cls(grid.width, grid.height, mines)

    def to_text(self) -> str:
        return self.grid.draw(self.numbers.translate(_DRAWING).decode())

    @cached_property
    def mines(self) -> frozenset[Cell]:
        return frozenset(self._list_mines())

    def _list_mines(self) -> list[Cell]:
        cells = self.grid.cells
        return [cells[i] for i, number in enumerate(self.numbers) if number == MINE]

    def number(self, x: int, y: int) -> int:
        """Count the mines among a cell's neighbours."""
        return sum(self.numbers[i] == MINE for i in self.grid.around[self.grid.index(x, y)])

    def needed_opens(self) -> list[list[int]]:
        """List each open that clearing the board needs, as the cells that it must reach.

        That is the zeros of each opening, and each number that no opening uncovers.
        """
        numbers, around = self.numbers, self.grid.around
        reached = bytearray(len(numbers))
        opens = []
        for start, number in enumerate(numbers):
            if number or reached[start]:
                continue
            reached[start] = 1
            zeros = [start]
            for zero in zeros:
                for index in around[zero]:
                    if not reached[index]:
                        reached[index] = 1
                        if not numbers[index]:
                            zeros.append(index)
            opens.append(zeros)
        opens += [[i] for i, number in enumerate(numbers) if number != MINE and not reached[i]]
        return opens

    @cached_property
    def three_bv(self) -> int:
        """The least number of opens that clears the board without chording."""
        return len(self.needed_opens())

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A board cannot be changed.")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self.width == other.width and self.numbers == other.numbers

    def __hash__(self) -> int:
        return hash((self.width, self.numbers))

    def __reduce__(self) -> tuple[object, ...]:
        # Not by `from_text`: once Twisted is imported, a class's methods no longer unpickle.
        return type(self), (self.width, self.height, self._list_mines())

    def __repr__(self) -> str:
        # No layout: a repr ends up in logs and error pages.
        return f"<Board {self.width} × {self.height}, {self.mine_count} mines>"
