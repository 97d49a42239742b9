"""A puzzle: a small board, and the view of it in which a safe cell is to be found."""

from dataclasses import dataclass
from functools import cached_property

from games.engine import Board, Cell, Proof, Technique
from games.engine.board import MINE
from games.engine.proof import Study

from .layouts import layout_with_mine

PACKING_VERSION = 1
TURNS = 8

_OPEN, _SAFE, _MINE, _BEACON = b".#*F"


@dataclass(frozen=True)
class Puzzle:
    """``view`` has a beacon on each plain mine, and at least one cell that is provably safe."""

    board: Board
    view: str

    @cached_property
    def _study(self) -> Study:
        return Study(self.view, self.board.mine_count, trust_beacons=True)

    @property
    def safe(self) -> frozenset[Cell]:
        """Every right answer."""
        return self._study.analysis.safe

    def proof(self, cell: Cell | None = None) -> Proof:
        """Give the simplest proof of any safe cell, or of this one, which must be among them."""
        return self._simplest if cell is None else self._prove(frozenset([cell]))

    @cached_property
    def _simplest(self) -> Proof:
        return self._prove(self.safe)

    def _prove(self, cells: frozenset[Cell]) -> Proof:
        proof = self._study.simplest(cells)
        if proof is None:
            raise ValueError("Only a cell that is provably safe has a proof.")
        return proof

    @property
    def technique(self) -> Technique:
        return self._simplest.technique

    @property
    def size(self) -> int:
        return size_of(self._simplest)

    def counterexample(self, cell: Cell) -> frozenset[Cell] | None:
        """Give all the mines of a layout that fits the view and has one in ``cell``.

        There is none for a cell that is open or provably safe.
        """
        self.board.grid.index(*cell)
        position = self._study.position
        grid = position.grid
        layout = layout_with_mine(position, grid.mask([cell]), grid.mask(self.board.mines))
        return None if layout is None else grid.cells(layout)

    def turned(self, turn: int) -> "Puzzle":
        """Give one of the eight copies: ``turn % 4`` quarters clockwise, mirrored first from 4."""
        if not 0 <= turn < TURNS:
            raise ValueError(f"A turn is from 0 to {TURNS - 1}, not {turn}.")
        return Puzzle(Board.from_text(_turn(self.board.to_text(), turn)), _turn(self.view, turn))

    def pack(self) -> bytes:
        """Write the version, the width, and then a letter for each cell."""
        symbols = self.view.replace("\n", "").encode()
        return bytes([PACKING_VERSION, self.board.width]) + bytes(
            _MINE if number == MINE and symbol == _SAFE else symbol if symbol in b"#F" else _OPEN
            for number, symbol in zip(self.board.numbers, symbols, strict=True)
        )

    @staticmethod
    def unpack(data: bytes | memoryview) -> "Puzzle":
        data = bytes(data)
        if data[:1] != bytes([PACKING_VERSION]):
            raise ValueError(f"Unknown puzzle format {data[:1].hex()!r}.")
        width, letters = int.from_bytes(data[1:2]), data[2:]
        if not width or not letters or len(letters) % width or letters.strip(b".#*F"):
            raise ValueError("The puzzle is damaged.")
        mines = (
            (index % width, index // width)
            for index, letter in enumerate(letters)
            if letter in (_MINE, _BEACON)
        )
        board = Board(width, len(letters) // width, mines)
        symbols = "".join(
            str(number) if letter == _OPEN else "F" if letter == _BEACON else "#"
            for number, letter in zip(board.numbers, letters, strict=True)
        )
        return Puzzle(board, board.grid.draw(symbols))

    def __reduce__(self) -> tuple[object, ...]:
        return Puzzle, (self.board, self.view)


def size_of(proof: Proof) -> int:
    """Count the numbers that a proof reads; the mine count is one of them."""
    return len(proof.numbers) + proof.uses_mine_count


def _turn(drawing: str, turn: int) -> str:
    rows = drawing.splitlines()
    if turn >= 4:
        rows = [row[::-1] for row in rows]
    for _ in range(turn % 4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
    return "\n".join(rows)
