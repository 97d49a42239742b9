"""Finding a board's lines among what surrounds them: a title, its size, rules and brackets."""

import re
from collections import Counter
from typing import NamedTuple

from ..levels import GREATEST_SIDE, LEAST_SIDE
from .symbols import SEPARATORS

Line = tuple[int, str]
"""A line's number, and its text."""


class Size(NamedTuple):
    """What the text says of its own board."""

    line: int
    width: int
    height: int
    mines: int | None


_SIDES = r"(\d{1,2}) ?[x×] ?(\d{1,2})"
_BARE_SIZES = (
    re.compile(rf"{_SIDES}(?: ?[x×/:,n -] ?(\d{{1,4}}))?", re.IGNORECASE),
    re.compile(r"(\d{1,2})[ ,;\t]+(\d{1,2})(?:[ ,;\t]+(\d{1,4}))?"),
)
_SIZE_IN_A_TITLE = re.compile(
    rf"(?<!\w){_SIDES}(?:[x×/](\d{{1,4}})|\D{{1,8}}(\d{{1,4}}) mines)?(?!\d)", re.IGNORECASE
)
_SECTION = re.compile(r"board:|\[real\]", re.IGNORECASE)
_NEXT_SECTION = re.compile(r"\w+:.*|\[\w+\]")
_FIELD = re.compile(r"(width|columns|height|rows|mines) ?: *(\d{1,4})", re.IGNORECASE)
_WORD = re.compile(r"(?<![:\w])[^\W\d_]{2,}")
_CELL_LETTERS = set("xXoOMmBbHF")
_DRAWN_RULE = re.compile(r"[-=+:|~_\s,;\"\u2014\u2500-\u257f]+")
_ARRAY_ROW = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")
_UNSEEN = re.compile(rf"[\s{SEPARATORS}]")


def board_lines(lines: list[Line]) -> tuple[list[Line], Size | None]:
    """Return the lines that hold cells, blank ones included, and the size if one is stated."""
    if section := _section(lines):
        return section
    titles, rows = _without_prose(_one_row_a_line(lines))
    size = next(filter(None, map(_size_in_a_title, titles)), None)
    if bare := _bare_size(rows):
        size, rows = bare, [row for row in rows if row[0] > bare.line]
    return _without_rules(rows), size


def _bare(text: str) -> str:
    return _UNSEEN.sub("", text)


def _usual_length(lines: list[Line]) -> int:
    lengths = Counter(len(cells) for _, text in lines if (cells := _bare(text)))
    return lengths.most_common(1)[0][0] if lengths else 0


def _section(lines: list[Line]) -> tuple[list[Line], Size | None] | None:
    """Read RAWVF and Metasweeper's board files: fields, then the rows under a heading."""
    start = next((i for i, (_, text) in enumerate(lines) if _SECTION.fullmatch(text.strip())), None)
    if start is None:
        return None
    found = [(n, field) for n, text in lines[:start] if (field := _FIELD.fullmatch(text.strip()))]
    if not found and not any("rawvf" in text.lower() for _, text in lines[:start]):
        return None  # Only a title.
    rows = lines[start + 1 :]
    ends = (i for i, (_, text) in enumerate(rows) if _NEXT_SECTION.fullmatch(text.strip()))
    rows = rows[: next(ends, None)]
    fields = {field[1].lower(): int(field[2]) for _, field in found}
    width = fields.get("width") or fields.get("columns")
    height = fields.get("height") or fields.get("rows")
    return rows, Size(found[0][0], width, height, fields.get("mines")) if width and height else None


def _one_row_a_line(lines: list[Line]) -> list[Line]:
    """Unpack a program's array, however its lines are broken."""
    numbers = [number for number, text in lines for _ in range(len(text) + 1)]
    whole = "\n".join(text for _, text in lines).replace("[ ]", "[.]")
    groups = list(_ARRAY_ROW.finditer(whole))
    rows = [(numbers[g.start()], g[1]) for g in groups if len(_bare(g[1])) >= LEAST_SIDE]
    if len(rows) >= LEAST_SIDE:
        return [(number, " ".join(text.split())) for number, text in rows]
    strings = list(re.finditer(r"""["']([^"'\n,]{5,})["']""", whole))
    if len(groups) == 1 and len(strings) >= LEAST_SIDE:
        return [(numbers[string.start()], string[1]) for string in strings]
    # What is left are brackets around single cells.
    return [(number, re.sub(r"\[(.)\]", r"\1", text.replace("[ ]", "."))) for number, text in lines]


def _without_prose(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """Part the words above and below a board from it. Words among its rows stay, as a fault."""
    width = _usual_length(lines)
    prose = {number for number, text in lines if _is_prose(text, width)}
    drawn = [n for n, text in lines if n not in prose and _bare(text)]
    # A size or a rule may stand between two lines of a title.
    texts = dict(lines)
    rows = [n for n in drawn if not _DRAWN_RULE.fullmatch(texts[n]) and not _size_of((n, texts[n]))]
    if not rows:
        return [], lines
    above = [line for line in lines if line[0] in prose and line[0] < rows[0]]
    last_title = above[-1][0] if above else 0
    below = min((n for n in prose if n > rows[-1]), default=lines[-1][0] + 1)
    sizes = {n for n in drawn if n < last_title and _size_of((n, texts[n]))}
    return above, [line for line in lines if last_title < line[0] < below or line[0] in sizes]


def gap_under_a_title(lines: list[Line]) -> int | None:
    """Find an empty row under a spreadsheet's title, which may or may not be the board's first."""
    titles, rows = _without_prose(lines)
    in_the_sheet = titles and titles[-1][1].endswith((",,", ";;", "\t\t"))
    return rows[0][0] if in_the_sheet and not _bare(rows[0][1]) else None


def _is_prose(text: str, width: int) -> bool:
    """A row with a slip in it must not pass for a title, or the board would lose that row."""
    words = [word for word in _WORD.findall(text) if not set(word) <= _CELL_LETTERS]
    if not words:
        return False
    letters, cells = sum(map(len, words)), _bare(text)
    if len(cells) == width and 3 * letters <= width:
        return False
    inner = text.strip().strip("*") if text.strip().startswith("**") and "." not in text else text
    return sum(map(inner.count, ".*·")) < min(LEAST_SIDE, letters + 1)


def _size_from(number: int, match: re.Match[str] | None) -> Size | None:
    if match is None:
        return None
    width, height, *mines = (int(group) for group in match.groups() if group)
    if not all(LEAST_SIDE <= side <= GREATEST_SIDE for side in (width, height)):
        return None
    return Size(number, width, height, mines[0] if mines else None)


def _size_in_a_title(line: Line) -> Size | None:
    return _size_from(line[0], _SIZE_IN_A_TITLE.search(line[1]))


def _size_of(line: Line) -> Size | None:
    text = line[1].strip(f"{SEPARATORS} \t#")
    return next(filter(None, (_size_from(line[0], p.fullmatch(text)) for p in _BARE_SIZES)), None)


def _bare_size(lines: list[Line]) -> Size | None:
    first, *rest = [line for line in lines if _bare(line[1])] or [(0, "")]
    size = _size_of(first)
    # "11x11" is also a row of numbers, on a board that is five wide.
    could_be_a_row = re.fullmatch(r"[0-5x×]+", cells := _bare(first[1]), re.IGNORECASE)
    return None if could_be_a_row and len(cells) == _usual_length(rest) else size


def _without_rules(lines: list[Line]) -> list[Line]:
    """A line of dashes is a rule, unless the board's other rows draw safe cells so."""
    rules = {line for line in lines if _bare(line[1]) and _DRAWN_RULE.fullmatch(line[1])}
    rows = [line for line in lines if line not in rules and _bare(line[1])]
    drawn = "".join(text for _, text in rows).replace(" -1", "").replace(",-1", "")
    # A board of mines and dashes alone may have no dash beside a mine.
    dashes = {c for c in "-_" if c in drawn or not set(_bare(drawn)) - set("*xX×")}
    shapes = {_shape(text) for _, text in rows}
    width = _usual_length(rows)
    boxed = all(_is_boxed(text) for _, text in rows)

    def is_a_row(line: Line) -> bool:
        cells = _bare(line[1])
        if not set(cells) <= dashes:
            return False
        return _shape(line[1]) in shapes if boxed else abs(len(cells) - width) < 2

    kept = [line for line in lines if line not in rules or is_a_row(line)]
    _refuse_doubtful_rule([line for line in kept if _bare(line[1])], rules)
    return kept


def _is_boxed(text: str) -> bool:
    return text.strip().startswith("|") and text.strip().endswith("|")


def _shape(text: str) -> tuple[int, int]:
    return len(_bare(text)), text.count("|")


def _refuse_doubtful_rule(rows: list[Line], rules: set[Line]) -> None:
    under_a_heading = len(rows) > 1 and rows[0] not in rules and rows[1][0] == rows[0][0] + 1
    if under_a_heading and re.fullmatch(r"(\|-){5,}\|", rows[1][1].strip()):
        raise ValueError(
            f"Line {rows[1][0]} could be a table's rule or a row of safe cells. Delete it if it is "
            "a rule, or write its cells as dots."
        )
