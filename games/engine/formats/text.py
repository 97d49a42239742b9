"""A board drawn as text, in the ways that people draw and paste one."""

import unicodedata
from collections import Counter
from typing import NamedTuple

from ..board import Board
from ..levels import GREATEST_SIDE, LEAST_SIDE, check_size

MINES = "*xX×"
NUMBERS = "012345678"
SAFE = f".oO_-·{NUMBERS}"
# What spreadsheets and tables put between cells.
SEPARATORS = ",;|\"'"
FENCE = "```"


class _Row(NamedTuple):
    line: int
    row: int
    cells: str

    def __str__(self) -> str:
        return f"Row {self.row}" + ("" if self.line == self.row else f" (line {self.line})")


def write_text(board: Board) -> str:
    return f"{board.to_text()}\n"


def read_text(text: str) -> Board:
    rows = _rows_of(text)
    if not rows:
        raise ValueError("The board is empty: there is no row of cells.")
    _check_shape(rows)
    mines = [(x, y) for y, row in enumerate(rows) for x, c in enumerate(row.cells) if c in MINES]
    if not mines:
        raise ValueError("No row holds a mine. Write each mine as * or x.")
    width, height = len(rows[0].cells), len(rows)
    check_size(width, height, len(mines))
    board = Board(width, height, mines)
    _check_numbers(rows, board)
    return board


def _is_filler(character: str) -> bool:
    invisible = unicodedata.category(character) == "Cf"
    return invisible or character.isspace() or character in SEPARATORS


def _rows_of(text: str) -> list[_Row]:
    rows: list[_Row] = []
    # NFKC undoes full-width letters, and the ellipsis that an editor makes of three dots.
    for line, written in enumerate(unicodedata.normalize("NFKC", text).splitlines(), 1):
        cells = "".join(character for character in written if not _is_filler(character))
        if not cells or cells.startswith(FENCE):
            continue
        row = _Row(line, len(rows) + 1, cells)
        for column, symbol in enumerate(cells, 1):
            if symbol not in MINES and symbol not in SAFE:
                raise ValueError(
                    f"{row}, column {column} holds {symbol!r}."
                    " Write a mine as * or x, and a safe cell as a dot."
                )
        if len(cells) > GREATEST_SIDE:
            raise ValueError(f"{row} has {len(cells)} cells; the most is {GREATEST_SIDE}.")
        if row.row > GREATEST_SIDE:
            raise ValueError(f"{row} is one too many: a board has at most {GREATEST_SIDE} rows.")
        rows.append(row)
    return rows


def _check_shape(rows: list[_Row]) -> None:
    # The commonest length, so that a fault in the first row is blamed on the first row.
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    model = next(row for row in rows if len(row.cells) == width)
    for row in rows:
        if (length := len(row.cells)) != width:
            advice = " The text may be cut off." if row is rows[-1] and length < width else ""
            cells = "1 cell" if length == 1 else f"{length} cells"
            raise ValueError(f"{row} has {cells}, but row {model.row} has {width}.{advice}")
    if len(rows) < LEAST_SIDE:
        raise ValueError(f"The board ends at row {len(rows)}; it needs at least {LEAST_SIDE} rows.")
    if width < LEAST_SIDE:
        raise ValueError(f"Each row ends at column {width}; it needs at least {LEAST_SIDE} cells.")


def _check_numbers(rows: list[_Row], board: Board) -> None:
    """A wrong number means a mine was mistyped or lost. Zeros alone just stand for safe cells."""
    numbers = [
        (row, x, int(symbol))
        for row in rows
        for x, symbol in enumerate(row.cells)
        if symbol in NUMBERS
    ]
    if not any(number for _, _, number in numbers):
        return
    for row, x, number in numbers:
        if (around := board.number(x, row.row - 1)) != number:
            raise ValueError(
                f"{row}, column {x + 1} shows {number}, but the mines around it come to {around}."
            )
