"""Telling a drawing's border and a table's rules from rows of cells."""

import re
from itertools import pairwise

from ..levels import LEAST_SIDE
from .lines import Line, bare, is_boxed, usual_length
from .symbols import BLANKS, COUNTS, MINES

_STROKES = r"-=+:|~_\s,;\"\u0305\u2013\u2014\u2500-\u257f"
DRAWN_RULE = re.compile(f"[{_STROKES}]+")
_CORNERED_RULE = re.compile(r"([.o*'/\\])(-+|=+)([.o*'/\\])")
_SIDES = "-#+="
_MINUS_ONE = re.compile(r"(?<![^\s,;|\"'])-1(?![^\s,;|\"'.])")
_COLUMN_LABELS = re.compile("ABCDE|12345", re.IGNORECASE)


def without_borders(lines: list[Line], title: Line | None) -> list[Line]:
    return _without_rules(_without_ring(_without_underline(lines, title)))


def _doubt(number: int, what: str) -> ValueError:
    return ValueError(
        f"Line {number} could be {what} or a row of safe cells. Delete it if it is a rule, or "
        "write its cells as dots."
    )


def _without_underline(lines: list[Line], title: Line | None) -> list[Line]:
    if not (title and lines and lines[0][0] == title[0] + 1):
        return lines
    (number, text), *rows = lines
    if is_boxed(title[1]) and _is_rule(text):  # Under a table's headings.
        return rows
    if text.strip() != "-" * len(title[1].strip()):
        return lines
    if len(text.strip()) == usual_length(rows) and "-" in _dashes_as_cells(rows):
        raise _doubt(number, "the title's underline")
    return rows


def _without_ring(lines: list[Line]) -> list[Line]:
    """Take off a border whose sides or corners could pass for cells."""
    written = [(number, text.strip()) for number, text in lines if text.strip()]
    if len(written) < LEAST_SIDE + 2:
        return lines
    (_, top), *rows, (_, bottom) = written
    if all(is_boxed(text) for _, text in rows):
        has_corners = _CORNERED_RULE.fullmatch(top) and _CORNERED_RULE.fullmatch(bottom)
        return rows if has_corners else lines
    side, *others = {end for _, text in rows for end in (text[0], text[-1])}
    if others or side not in _SIDES or not DRAWN_RULE.fullmatch((top + bottom).replace(side, "-")):
        return lines
    inside = [(number, f"|{text[1:-1]}|") for number, text in rows]
    drawn = _MINUS_ONE.sub("*", "\n".join(text for _, text in inside))
    return lines if side in drawn or (side == "-" and _could_have_blank_edges(drawn)) else inside


def _could_have_blank_edges(drawn: str) -> bool:
    """Not if it writes its blanks in another way, or has numbers and a mine at its very edge."""
    if set(drawn) & (BLANKS - {"-"}):
        return False
    top, *middle, bottom = (row[1:-1] for row in drawn.split("\n"))
    edges = top + bottom + "".join(row[:1] + row[-1:] for row in middle)
    return not (set(drawn) & COUNTS and set(edges) & set(MINES))


def _dashes_as_cells(lines: list[Line]) -> set[str]:
    rows = "\n".join(text for _, text in lines if not DRAWN_RULE.fullmatch(text))
    drawn = bare(_MINUS_ONE.sub("*", rows))
    # A board may have its only blanks in whole rows.
    safe = set(drawn) - set(MINES)
    no_other_blank = not safe or (safe <= COUNTS and _dashes_could_be_zeros(lines))
    return {dash for dash in "-_" if dash in drawn or no_other_blank}


def _dashes_could_be_zeros(lines: list[Line]) -> bool:
    """Say whether the lines are of one length, and no mine is beside a line of dashes."""
    rows = [cells for _, text in lines if (cells := bare(text))]
    if len(set(map(len, rows))) != 1:
        return False
    pairs = (*pairwise(rows), *pairwise(reversed(rows)))
    return not any(DRAWN_RULE.fullmatch(row) and set(other) & set(MINES) for row, other in pairs)


def _without_rules(lines: list[Line]) -> list[Line]:
    """A line of dashes is a rule, unless the board's other rows draw safe cells so."""
    rules = {line for line in lines if bare(line[1]) and DRAWN_RULE.fullmatch(line[1])}
    rows = [line for line in lines if line not in rules and bare(line[1])]
    dashes, width = _dashes_as_cells(lines), usual_length(rows)
    shapes = {_shape(text) for _, text in rows}
    boxed = all(is_boxed(text) for _, text in rows)
    number, heading = next((line for line in lines if line[1].strip()), (0, ""))
    is_a_heading = is_boxed(heading) and (not bare(heading) or _COLUMN_LABELS.search(bare(heading)))

    def is_a_row(line: Line) -> bool:
        cells = bare(line[1])
        if not set(cells) <= dashes or (is_a_heading and line[0] == number + 1):
            return False
        return _shape(line[1]) in shapes if boxed else abs(len(cells) - width) < 2

    kept = [line for line in lines if line not in rules or is_a_row(line)]
    _refuse_doubtful_rule([line for line in kept if bare(line[1])], rules)
    return kept


def _shape(text: str) -> tuple[int, int]:
    return len(bare(text)), text.count("|")


def _refuse_doubtful_rule(rows: list[Line], rules: set[Line]) -> None:
    under_a_heading = len(rows) > 1 and rows[0] not in rules and rows[1][0] == rows[0][0] + 1
    if under_a_heading and re.fullmatch(r"(\|-){5,}\|", rows[1][1].strip()):
        raise _doubt(rows[1][0], "a table's rule")


def is_an_empty_heading(lines: list[Line], number: int) -> bool:
    """Markdown demands a heading, so a table that has none is given an empty one."""
    texts = dict(lines)
    heading, rule = texts[number], texts.get(number + 1, "")
    return is_boxed(heading) and not bare(heading) and is_boxed(rule) and _is_rule(rule)


def _is_rule(text: str) -> bool:
    return "-" in text and DRAWN_RULE.fullmatch(text) is not None
