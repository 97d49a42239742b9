"""A board drawn as text, in the ways that people draw and paste one."""

from collections import Counter
from typing import NamedTuple

from ..board import Board
from ..levels import GREATEST_SIDE, LEAST_SIDE, check_size
from .borders import is_an_empty_heading
from .cells import Cut, cuts
from .frame import Size, board_lines, gap_under_a_title
from .lines import Line
from .symbols import (
    CLOSED,
    FENCE,
    MINES,
    NUMBERS,
    OTHER_MINES,
    SAFE,
    SEPARATORS,
    SHOWN_MINES,
    quoted,
    tidy_lines,
)

__all__ = ["FENCE", "MINES", "NUMBERS", "SAFE", "SEPARATORS", "read_text", "write_text"]


class _Row(NamedTuple):
    line: int
    row: int
    cells: list[str]

    def __str__(self) -> str:
        return f"Row {self.row}" + ("" if self.line == self.row else f" (line {self.line})")


def write_text(board: Board) -> str:
    return f"{board.to_text()}\n"


def read_text(text: str) -> Board:
    return read_drawn_lines(tidy_lines(text))


def read_drawn_lines(every_line: list[Line]) -> Board:
    """As `read_text`, for lines that `tidy_lines` has made."""
    lines, size = board_lines(every_line)
    faults = []
    for cut in cuts(lines):
        try:
            board = _board_of(cut, size)
        except ValueError as fault:
            faults.append(fault)
            continue
        if not size:
            _check_edges(cut, board, every_line)
        return board
    raise faults[0]


def _check_edges(cut: Cut, board: Board, every_line: list[Line]) -> None:
    """With no size to go by, refuse a blank edge that may be no part of the board."""
    first = cut.rows[0][0]
    or_state_the_size = "or else add a first line with the size, such as 9x9."
    if gap_under_a_title(every_line) == first:
        raise ValueError(
            f"Line {first} could be a gap under the title or a row of safe cells. Delete it if "
            "it is a gap, or else delete the title."
        )
    if is_an_empty_heading(every_line, first):
        raise ValueError(
            f"Line {first} could be the table's empty heading or a row of safe cells. Delete it "
            f"and its rule if it is a heading, {or_state_the_size}"
        )
    if cut.indented:
        raise ValueError(
            "The spaces that begin every row could be an indent or safe cells. Delete them if "
            f"they are an indent, {or_state_the_size}"
        )
    if _has_a_border_of_dashes([cells for _, cells in cut.rows], board):
        raise ValueError(
            "The dashes along the edge look like a border, since they have no numbers beside the "
            f"mines. Delete them if they are a border, {or_state_the_size}"
        )


def _has_a_border_of_dashes(rows: list[list[str]], board: Board) -> bool:
    """Say whether each cell by a mine shows its number, but for whole edges of dashes."""
    cells, ends = board.grid.cells, ((0, 0), (0, board.width - 1), (1, 0), (1, board.height - 1))
    edges = [[cell for cell in cells if cell[axis] == at] for axis, at in ends]
    dashed = {cell for edge in edges if all(rows[y][x] == "-" for x, y in edge) for cell in edge}
    by_a_mine = {cell for cell in cells if cell not in board.mines and board.number(*cell)}
    unnumbered = {(x, y) for x, y in by_a_mine if rows[y][x] != str(board.number(x, y))}
    return bool(unnumbered) and unnumbered <= dashed and unnumbered != by_a_mine


def _board_of(cut: Cut, size: Size | None) -> Board:
    rows = [_Row(line, row, cells) for row, (line, cells) in enumerate(cut.rows, 1)]
    symbols = {cell for row in rows for cell in row.cells}
    if not any(symbols):
        raise ValueError("The board is empty: there is no row of cells.")
    mine, safe = _meanings(symbols, size)
    _check_cells(rows, mine | safe)
    _check_shape(rows)
    width, height = len(rows[0].cells), len(rows)
    mines = [(x, y) for y, row in enumerate(rows) for x, c in enumerate(row.cells) if c in mine]
    if CLOSED in safe:
        _check_position(len(mines), size)
    if not mines:
        raise ValueError("No row holds a mine. Write each mine as * or x.")
    if size:
        _check_stated_size(size, width, height, len(mines))
    check_size(width, height, len(mines))
    board = Board(width, height, mines)
    _check_numbers(rows, board, blanks_are_zeros=cut.blanks_are_zeros)
    return board


def _meanings(symbols: set[str], size: Size | None) -> tuple[set[str], set[str]]:
    """Return the symbols that are mines on this board, and those that are safe."""
    mine, safe = set(MINES), {*SAFE, ""}
    stray_marks = symbols & mine and not size
    if CLOSED in symbols or (symbols & set(SHOWN_MINES) and not stray_marks):
        return {*mine, *SHOWN_MINES}, {*safe, CLOSED, "#"}
    if symbols & mine:
        return mine, safe
    if symbols <= {"0", "1", ""} and len(symbols) == 2:
        return {"1"}, safe
    return next((set(other) for other in OTHER_MINES if symbols.intersection(other)), mine), safe


def _check_cells(rows: list[_Row], known: set[str]) -> None:
    for row in rows:
        for column, symbol in enumerate(row.cells, 1):
            if symbol not in known:
                raise ValueError(
                    f"{row}, column {column} holds {quoted(symbol)}."
                    " Write a mine as * or x, and a safe cell as a dot."
                )
        if len(row.cells) > GREATEST_SIDE:
            raise ValueError(f"{row} has {len(row.cells)} cells; the most is {GREATEST_SIDE}.")
        if row.row > GREATEST_SIDE:
            raise ValueError(f"{row} is one too many: a board has at most {GREATEST_SIDE} rows.")


def _check_shape(rows: list[_Row]) -> None:
    # The commonest length, so that a fault in the first row is blamed on the first row.
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    model = next(row for row in rows if len(row.cells) == width)
    for row in rows:
        if (length := len(row.cells)) != width:
            advice = " The text may be cut off." if row is rows[-1] and length < width else ""
            if "" in row.cells:
                advice += " An empty field counts as a cell, so give each row as many separators."
            cells = "1 cell" if length == 1 else f"{length} cells"
            raise ValueError(f"{row} has {cells}, but row {model.row} has {width}.{advice}")
    if len(rows) < LEAST_SIDE:
        raise ValueError(f"The board ends at row {len(rows)}; it needs at least {LEAST_SIDE} rows.")
    if width < LEAST_SIDE:
        raise ValueError(f"Each row ends at column {width}; it needs at least {LEAST_SIDE} cells.")


def _check_position(shown: int, size: Size | None) -> None:
    if size is None or size.mines is None:
        raise ValueError(
            "The rows are a game in progress, which may hide mines. If every mine is marked, add a "
            "first line with the width, height and mines, such as 9x9x10."
        )
    if shown != size.mines:
        raise ValueError(
            f"The rows are a game in progress: they mark {shown} mines, and the board has "
            f"{size.mines}. Save it with all its mines shown, or export it as MBF."
        )


def _check_stated_size(size: Size, width: int, height: int, mines: int) -> None:
    # People write the sides in either order, and the rows leave no doubt.
    if sorted((size.width, size.height)) != sorted((width, height)):
        raise ValueError(
            f"Line {size.line} says {size.width} × {size.height}, but there are {height} rows of "
            f"{width} cells. Correct that line, or add what is missing."
        )
    if size.mines not in (None, mines):
        raise ValueError(
            f"The text says {size.mines} mines, but its rows hold {mines}. Correct one of them."
        )


def _check_numbers(rows: list[_Row], board: Board, *, blanks_are_zeros: bool) -> None:
    """A wrong number means a mine was mistyped or lost. Zeros alone just stand for safe cells."""
    numbers = [
        (row, x, symbol)
        for y, row in enumerate(rows)
        for x, symbol in enumerate(row.cells)
        if (symbol in NUMBERS if symbol else blanks_are_zeros) and (x, y) not in board.mines
    ]
    if all(symbol in ("", "0") for _, _, symbol in numbers):
        return
    for row, x, symbol in numbers:
        if (around := board.number(x, row.row - 1)) != int(symbol or 0):
            shows = f"shows {symbol}" if symbol else "is blank"
            raise ValueError(
                f"{row}, column {x + 1} {shows}, but the mines around it come to {around}."
            )
