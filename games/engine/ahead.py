"""The cells that a player's browser may know before they are opened.

These are the cells that the open numbers prove safe, and their cascades. The rules are those of
`playout`, whose use of the layout only saves counting. They never read a number that is not open,
and beacons mean nothing to them.
"""

from collections.abc import Iterable

from .bits import bits_of
from .board import MINE
from .game import Change, Game
from .playout import compare_pairs

_DIGITS = "012345678"


class Ahead:
    """Follows one game. What it holds depends on the open cells, and not on their order."""

    __slots__ = ("_closed", "_known", "_mines", "_numbers", "_open", "_stride", "_todo", "_zeros")

    def __init__(self, game: Game) -> None:
        board, width = game.board, game.board.width
        # Laid out like `BitGrid`, whose tables cost too much to build on the event loop.
        self._stride = width + 1
        rows = (board.numbers[at : at + width] for at in range(0, len(board.numbers), width))
        self._numbers = b"\n".join(rows)
        self._mines = _mask(self._numbers, [MINE])
        self._zeros = _mask(self._numbers, [0])
        self._closed = self._todo = _mask(self._numbers, range(MINE + 1))
        self._open = self._known = 0
        self._take(_mask(game.view().encode(), _DIGITS.encode()))

    def cells(self) -> list[Change]:
        """List every closed cell that may be known, with its number."""
        return self._list(self._known)

    def update(self, changes: Iterable[Change]) -> list[Change]:
        """Take in what a move changed, and list the cells that are new."""
        stride = self._stride
        opened = sum(1 << y * stride + x for x, y, symbol in changes if symbol in _DIGITS)
        return self._list(self._take(opened)) if opened else []

    def _take(self, opened: int) -> int:
        self._open |= opened
        self._closed &= ~opened
        self._todo &= ~opened
        new = edge = self._deduce() & ~(self._mines | self._known)
        while edge := self._around(edge & self._zeros) & self._closed & ~(new | self._known):
            new |= edge
        self._known = (self._known | new) & self._closed
        return new

    def _deduce(self) -> int:
        """Decide whatever follows from one open number, or from two side by side."""
        before, down = self._todo, self._stride
        while True:
            mines = self._todo & self._mines
            safe = self._todo ^ mines
            plain = self._open & ~(self._around(mines) & self._around(safe))
            decided = self._todo & self._around(plain) or self._todo & (
                compare_pairs(self._open, mines, safe, 1, down)
                | compare_pairs(self._open, mines, safe, down, 1)
            )
            if not decided:
                return before ^ self._todo
            self._todo ^= decided

    def _around(self, mask: int) -> int:
        mask |= mask << 1 | mask >> 1
        return mask | mask << self._stride | mask >> self._stride

    def _list(self, mask: int) -> list[Change]:
        stride, numbers = self._stride, self._numbers
        return [(bit % stride, bit // stride, _DIGITS[numbers[bit]]) for bit in bits_of(mask)]


def _mask(symbols: bytes, wanted: Iterable[int]) -> int:
    table = bytearray(b"0" * 256)
    for symbol in wanted:
        table[symbol] = ord("1")
    return int(symbols.translate(table)[::-1], 2)
