"""The moves of a game on one board."""

from enum import StrEnum

from .board import MINE, Board
from .grid import Cell

Change = tuple[int, int, str]
"""A cell that a move changed: its x, its y and its symbol in the view."""


class Status(StrEnum):
    PLAYING = "playing"
    WON = "won"
    LOST = "lost"


class Mark(StrEnum):
    BEACON = "beacon"
    QUESTION = "question"
    NONE = "none"


_CLOSED, _BEACON, _QUESTION, _ZERO = b"#F?0"
_MARK_SYMBOLS = {Mark.BEACON: _BEACON, Mark.QUESTION: _QUESTION, Mark.NONE: _CLOSED}
_OPENABLE = frozenset((_CLOSED, _QUESTION))
_NOT_OPEN = _OPENABLE | {_BEACON}
_DIGITS = tuple("012345678")


class Game:
    """A board and what the player has done to it.

    Every move returns the cells that it changed: none if it had no effect or the game is over.
    A mine that goes off is listed too, though the view keeps it closed.
    """

    __slots__ = ("_exploded", "_shown", "board", "opened", "status")

    def __init__(self, board: Board) -> None:
        self.board = board
        self.status = Status.PLAYING
        self.opened = 0
        self._shown = bytearray([_CLOSED]) * len(board.numbers)
        self._exploded: tuple[Cell, ...] = ()

    def open(self, x: int, y: int) -> list[Change]:
        """Open a closed cell, unless a beacon stands on it."""
        index = self.board.grid.index(x, y)
        if self.status is not Status.PLAYING or self._shown[index] not in _OPENABLE:
            return []
        return self._uncover([index])

    def chord(self, x: int, y: int) -> list[Change]:
        """Open a number's other closed neighbours, if exactly that many beacons stand around it.

        Beacons are counted, never checked, so a wrong one can open a mine.
        """
        grid, shown = self.board.grid, self._shown
        index = grid.index(x, y)
        if self.status is not Status.PLAYING or shown[index] in _NOT_OPEN:
            return []
        around = grid.around[index]
        if [shown[i] for i in around].count(_BEACON) != self.board.numbers[index]:
            return []
        return self._uncover([i for i in around if shown[i] in _OPENABLE])

    def mark(self, x: int, y: int) -> list[Change]:
        """Set a beacon on a closed cell, or remove the one that stands there."""
        return self.set_mark(x, y, Mark.NONE if self.symbol(x, y) == "F" else Mark.BEACON)

    def set_mark(self, x: int, y: int, mark: Mark) -> list[Change]:
        """Make a closed cell carry this mark, whatever it carried before."""
        index = self.board.grid.index(x, y)
        symbol, before = _MARK_SYMBOLS[Mark(mark)], self._shown[index]
        if self.status is not Status.PLAYING or before not in _NOT_OPEN or before == symbol:
            return []
        self._shown[index] = symbol
        return [(x, y, chr(symbol))]

    def view(self) -> str:
        """Draw a line a row: ``0``-``8`` open, ``#`` closed, ``F`` beacon, ``?`` question mark."""
        return self.board.grid.draw(self._shown.decode())

    def symbol(self, x: int, y: int) -> str:
        return chr(self._shown[self.board.grid.index(x, y)])

    @property
    def exploded(self) -> set[Cell]:
        """The mines that went off; a chord can set off several."""
        return set(self._exploded)

    @property
    def beacons(self) -> set[Cell]:
        cells = self.board.grid.cells
        return {cells[i] for i, symbol in enumerate(self._shown) if symbol == _BEACON}

    @property
    def wrong_beacons(self) -> set[Cell]:
        board = self.board
        return {(x, y) for x, y in self.beacons if board.numbers[y * board.width + x] != MINE}

    @property
    def solved_three_bv(self) -> int:
        """The part of the board's 3BV that is done; an opening counts once all of it is open."""
        shown = self._shown
        return sum(
            all(shown[i] not in _NOT_OPEN for i in cells) for cells in self.board.needed_opens()
        )

    def _uncover(self, targets: list[int]) -> list[Change]:
        """Open the targets and cascade from their zeros, breadth first."""
        board, shown = self.board, self._shown
        numbers, around, cells = board.numbers, board.grid.around, board.grid.cells
        changes: list[Change] = []
        queue = []
        for index in targets:
            if numbers[index] == MINE:
                self._exploded += (cells[index],)
                changes.append((*cells[index], chr(shown[index])))
            else:
                shown[index] = _ZERO + numbers[index]
                queue.append(index)
        for index in queue:
            x, y = cells[index]
            number = numbers[index]
            changes.append((x, y, _DIGITS[number]))
            if not number:
                for neighbour in around[index]:
                    if shown[neighbour] in _OPENABLE:
                        shown[neighbour] = _ZERO + numbers[neighbour]
                        queue.append(neighbour)
        self.opened += len(queue)
        if self._exploded:
            self.status = Status.LOST
        elif self.opened == len(numbers) - board.mine_count:
            self.status = Status.WON
        return changes
