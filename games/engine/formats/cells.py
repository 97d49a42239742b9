"""Cutting a board's lines into cells. An empty string stands for a cell that was left blank."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from ..levels import LEAST_SIDE
from .lines import FILLER, Line, bare, is_boxed
from .symbols import BLANKS, COUNTS, MINES, OTHER_MINES

Rows = list[tuple[int, list[str]]]
"""Each row's line number and cells."""


class Cut(NamedTuple):
    rows: Rows
    blanks_are_zeros: bool = False
    """Whether it rests on a guess at the spacing, which the numbers must then bear out."""
    indented: bool = False
    """Whether its first columns could be only an indent."""


# Filling in blanks takes time in proportion to this, and no board needs more.
_LARGEST_AREA = 50_000
_ANY_MINE = {*MINES, *(symbol for spellings in OTHER_MINES for symbol in spellings)}
_SPELLINGS = {"true": "1", "false": "0", "null": ".", "none": "."}
_LABEL = re.compile(r"(?:[a-z_ ]*(\d{1,2})|([a-z]{1,2}))[:.)]?", re.IGNORECASE)


def cuts(lines: list[Line]) -> Iterator[Cut]:
    """Yield the ways to read the lines, the likeliest first."""
    written = [(number, text) for number, text in lines if bare(text)]
    tokens = _without_labels([(n, FILLER.sub(" ", text).split()) for n, text in written])
    packed = [(number, [c for token in row for c in _cells_in(token)]) for number, row in tokens]
    if len(lines) * max((len(text) for _, text in lines), default=0) > _LARGEST_AREA:
        yield Cut(packed)
    elif fields := _fields(lines):
        yield from _sheet(fields, packed)
    else:
        if not _holds(packed, BLANKS) and (spaced := _by_position(lines)):
            yield spaced
        yield Cut(packed)


def _cells_in(token: str) -> list[str]:
    # A lone -1 is a mine; in "--1*1" the dash is a cell of its own.
    if number := re.fullmatch(r"(-1|\d)(\.0)?", token):
        return [number[1]]
    if token.lower() in _SPELLINGS:
        return [_SPELLINGS[token.lower()]]
    return re.findall(r":\w+:|.", token)


def _holds(rows: Rows, symbols: set[str]) -> bool:
    return any(cell in symbols for _, row in rows for cell in row)


def _has_numbers(rows: Rows) -> bool:
    return _holds(rows, COUNTS) and _holds(rows, _ANY_MINE)


def _fields(lines: list[Line]) -> Rows | None:
    """Split a spreadsheet or a table, if that is what the lines are."""
    lines = [(number, text) for number, text in lines if text.strip(" ")]
    counts = {d: sum(text.count(d) >= LEAST_SIDE - 1 for _, text in lines) for d in ",;\t|"}
    delimiter = max(counts, key=counts.__getitem__)
    if 2 * counts[delimiter] <= len(lines):
        return None
    if delimiter == "|":
        bars = {len(run) for _, text in lines for run in re.findall(r"\|+", text)}
        if bars <= {2, 4}:  # A chat's spoiler marks.
            return None
        if all(is_boxed(text) for _, text in lines):
            lines = [(number, text.strip()[1:-1]) for number, text in lines]
    split = [
        (n, [f.strip().strip("\"'").strip() for f in text.split(delimiter)]) for n, text in lines
    ]
    rows = [
        (number, [_cells_in(bare(field)) for field in row])
        for number, row in _without_labels(split)
    ]
    long = sum(len(cells) > 1 for _, row in rows for cells in row)
    if 2 * long >= len(rows):  # Whole rows in single fields, or a mixture of separators.
        return None
    return [(number, ["".join(cells) for cells in row]) for number, row in rows]


def _sheet(rows: Rows, packed: Rows) -> Iterator[Cut]:
    """An empty field is a safe cell, unless the board writes out all of its own."""
    filled = [row for _, row in rows if any(row)]
    used = {x for row in filled for x, cell in enumerate(row) if cell}
    holed = sum(any(not row[x] for x in used if x < len(row)) for row in filled)
    even = len({len(row) for _, row in rows}) <= 1
    if _holds(rows, BLANKS) and not holed:
        yield Cut([(n, [cell for cell in row if cell]) for n, row in rows if any(row)])
    elif even:
        yield Cut(_without_margins(rows))
    elif _holds(rows, BLANKS) and _one_stray_separator(rows):
        yield Cut(packed)
    elif _has_numbers(rows):
        yield Cut(_without_margins(_padded(rows)), blanks_are_zeros=True)
    else:
        yield Cut(rows)
    if not holed and _has_numbers(rows):
        yield Cut(packed)  # A dense board with no zero, and doubled separators.


def _one_stray_separator(rows: Rows) -> bool:
    return 2 * sum("" in row for _, row in rows if any(row)) < len(rows)


def _padded(rows: Rows) -> Rows:
    width = max(len(row) for _, row in rows)
    return [(number, row + [""] * (width - len(row))) for number, row in rows]


def _by_position(lines: list[Line]) -> Cut | None:
    """Read a drawing in which a space is a cell."""
    written = [i for i, (_, text) in enumerate(lines) if text.strip()]
    if not written:
        return None
    if boxed := all(is_boxed(lines[i][1]) for i in written):
        lines = [(number, text.strip()[1:-1]) for number, text in lines if text.strip()]
        written = list(range(len(lines)))
    lengths = {len(lines[i][1]) for i in written}
    if "\n".join(text for _, text in lines).count("\n\n") >= len(written) - 1:
        lines = [line for line in lines if line[1]]  # Double-spaced.
    else:
        # Outside the drawing, a blank line is a row only if it has a row's spaces.
        inside = range(written[0], written[-1] + 1)
        lines = [
            line for i, line in enumerate(lines) if i in inside or len(line[1]) >= min(lengths)
        ]
    used = {x for _, text in lines for x, symbol in enumerate(text) if symbol != " "}
    indent = min(used, default=0)
    step = gcd(*(x - indent for x in used)) or 2
    start = indent % step
    rows = [(number, [symbol.strip() for symbol in text[start::step]]) for number, text in lines]
    if _has_numbers(rows):
        return Cut(_without_margins(_padded(rows)), blanks_are_zeros=True)
    # Mines alone do not show where a trimmed row ended, or whether spaces also part the cells.
    return Cut(rows, indented=indent > 1 and not boxed) if len(lengths) == step == 1 else None


def _without_margins(rows: Rows) -> Rows:
    """Among numbers, blanks that run along a mine cannot be zeros, so they are only a margin."""
    if not _has_numbers(rows):
        return rows
    grid = [row for _, row in rows]
    top, bottom = _between_margins(grid)
    left, right = _between_margins([list(column) for column in zip(*grid, strict=True)])
    return [(number, row[left:right]) for number, row in rows[top:bottom]]


def _between_margins(strips: list[list[str]]) -> tuple[int, int]:
    filled = [i for i, strip in enumerate(strips) if any(strip)]
    first, last = filled[0], filled[-1]
    return (
        first if _ANY_MINE.intersection(strips[first]) else 0,
        last + 1 if _ANY_MINE.intersection(strips[last]) else len(strips),
    )


def _without_labels(rows: Rows) -> Rows:
    """Drop a row of column labels and a column of row labels. No edge of a board counts to 4."""
    for edge in (0, -1):
        written = [i for i, (_, row) in enumerate(rows) if any(row)]
        if written and _is_a_ruler([cell for cell in rows[written[edge]][1] if cell]):
            rows = rows[written[0] + 1 :] if edge == 0 else rows[: written[-1]]
    labelled = [(number, row) for number, row in rows if any(row)]
    firsts = [next(i for i, cell in enumerate(row) if cell) for _, row in labelled]
    if len(set(firsts)) == 1 and _counts([row[firsts[0]] for _, row in labelled]):
        return [(number, row[firsts[0] + 1 :]) for number, row in labelled]
    return rows


def _is_a_ruler(cells: list[str]) -> bool:
    run = "".join(cells).upper()
    packed = ("0123456789" * 5, "1234567890" * 5, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
    if len(run) >= LEAST_SIDE and any(ruler.startswith(run) for ruler in packed):
        return True
    return _counts(cells) or _counts(cells[1:])  # The corner may hold a word.


def _counts(labels: list[str]) -> bool:
    """Say whether the labels go up or down one at a time, in numbers or a spreadsheet's letters."""
    matches = [match for label in labels if (match := _LABEL.fullmatch(label))]
    if len(matches) < max(len(labels), LEAST_SIDE):
        return False
    values = [int(match[1]) if match[1] else _column_number(match[2]) for match in matches]
    steps = {after - before for before, after in pairwise(values)}
    return steps in ({1}, {-1}) and min(values) <= 1


def _column_number(letters: str) -> int:
    number = 0
    for letter in letters.upper():
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
