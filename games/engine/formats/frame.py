"""Finding a board's lines among what surrounds them: a title, its size and brackets."""

import re
from typing import NamedTuple

from ..levels import GREATEST_SIDE, LEAST_SIDE
from .borders import DRAWN_RULE, without_borders
from .lines import Line, bare, usual_length
from .symbols import SEPARATORS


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
_DATE = re.compile(r"\s*(20\d\d-\d\d-\d\d|\d\d?/\d\d?/20\d\d)[\s,;]*")
_BROKEN_ROW = re.compile(r"""[\[{(] *["']?[-\d.*xX]|[\d.*xX]["']?, *["']?[-\d.*xX]+["']?[\]})]""")
_ARRAY_ROW = re.compile(r"[\[{(]([^\[\]{}()]*)[\]})]")


def board_lines(lines: list[Line]) -> tuple[list[Line], Size | None]:
    """Return the lines that hold cells, blank ones included, and the size if one is stated."""
    if section := _section(lines):
        return section
    unpacked = _one_row_a_line(lines)
    titles, rows = _without_prose(unpacked)
    above_an_array = [line for line in lines if line[0] < unpacked[0][0]]
    sizes = [*map(_size_of, above_an_array), *map(_size_in_a_title, above_an_array + titles)]
    size = next(filter(None, sizes), None)
    if alone := _bare_size(rows):
        size, rows = alone, [row for row in rows if row[0] > alone.line]
    return without_borders(rows, titles[-1] if titles else None), size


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
    full = [g for g in groups if _is_long(g[1])]
    if len(full) >= LEAST_SIDE:
        # A short list among the rows is a row with a fault, and must not be passed over.
        first, last = full[0].start(), full[-1].start()
        rows = [g for g in groups if _is_long(g[1]) or (first < g.start() < last and "," in g[1])]
        between = _ARRAY_ROW.sub(lambda group: " " * len(group[0]), whole)
        if unclosed := _BROKEN_ROW.search(between, first):
            raise ValueError(
                f"Line {numbers[unclosed.start()]} has a row without both of its brackets. "
                "The text may be cut off."
            )
        return [(numbers[row.start()], " ".join(row[1].split())) for row in rows]
    strings = list(re.finditer(r"""["']([^"'\n,]{5,})["']""", whole))
    if len(groups) == 1 and len(strings) >= LEAST_SIDE:
        return [(numbers[string.start()], string[1]) for string in strings]
    # What is left are brackets around single cells.
    return [(number, re.sub(r"\[(.)\]", r"\1", text.replace("[ ]", "."))) for number, text in lines]


def _is_long(row: str) -> bool:
    return max(len(bare(row)), row.count(",") + 1) >= LEAST_SIDE


def _without_prose(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """Part the words above and below a board from it. Words among its rows stay, as a fault."""
    width = usual_length(lines)
    prose = {number for number, text in lines if _is_prose(text, width)}
    drawn = [n for n, text in lines if n not in prose and bare(text)]
    # A size or a rule may stand between two lines of a title.
    texts = dict(lines)
    rows = [n for n in drawn if not DRAWN_RULE.fullmatch(texts[n]) and not _size_of((n, texts[n]))]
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
    return rows[0][0] if in_the_sheet and not bare(rows[0][1]) else None


def _is_prose(text: str, width: int) -> bool:
    """A row with a slip in it must not pass for a title, or the board would lose that row."""
    words = [word for word in _WORD.findall(text) if not set(word) <= _CELL_LETTERS]
    if not words:
        return _DATE.fullmatch(text) is not None
    letters, cells = sum(map(len, words)), bare(text)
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
    first, *rest = [line for line in lines if bare(line[1])] or [(0, "")]
    size = _size_of(first)
    # "11x11" is also a row of numbers, on a board that is five wide.
    could_be_a_row = re.fullmatch(r"[0-5x×]+", cells := bare(first[1]), re.IGNORECASE)
    return None if could_be_a_row and len(cells) == usual_length(rest) else size
