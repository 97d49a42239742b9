"""Which of a list's cells are names and emails: by its header, or else by what they hold."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

from django.core.exceptions import ValidationError

from roster.lists.records import Record, plain_lines, separators_of, split

MOST_ROWS = 500
MOST_TITLE_ROWS = 10
MOST_QUOTED = 8
LONGEST_QUOTE = 60


class Column(Enum):
    NAME = "name"
    FIRST = "first name"
    LAST = "last name"
    EMAIL = "email"


_WHOSE = "(student|pupil|player|member|user|display|full)?s?"
_HEADINGS = {
    Column.NAME: f"{_WHOSE}(names?)?",
    Column.FIRST: f"{_WHOSE}(first(names?)?|forenames?|givennames?|vorname|prénom)",
    Column.LAST: f"{_WHOSE}(last(names?)?|surnames?|familynames?|nachname|nom)",
    Column.EMAIL: f"{_WHOSE}e?mails?(address|adresse)?(optional)?",
}


@dataclass(frozen=True)
class Entry:
    line: int
    parts: tuple[str, ...]
    """The name, or two parts of one in an order that the list does not give."""
    email: str = ""
    problem: str = ""


@dataclass
class Reading:
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"


def quoted_list(texts: list[str]) -> str:
    more = f" and {len(texts) - MOST_QUOTED} more" if len(texts) > MOST_QUOTED else ""
    return ", ".join(f"“{shortened(text)}”" for text in texts[:MOST_QUOTED]) + more


def read_list(text: str) -> Reading:
    """Return a list's rows, and notes on all that was left out. Raise `ValidationError`."""
    text, separators = separators_of(plain_lines(text))
    records = split(text, separators[0])
    place = _header_among(records)
    if place is not None and len(records[place].cells) == 1:
        # With one heading there is one column, so a comma further down is inside a name.
        records = split(text, "\t")
        place = _header_among(records)
    rows = records if place is None else records[place + 1 :]
    if not rows:
        raise ValidationError("The list has no names.")
    if len(rows) > MOST_ROWS:
        raise ValidationError(f"Add at most {MOST_ROWS} at once; this list has {len(rows):,} rows.")
    if place is None:
        return _without_header(rows)
    reading = _under_header(records[place], rows)
    if titles := [" ".join(filter(None, record.cells)) for record in records[:place]]:
        reading.notes.append(f"Ignored above the header: {quoted_list(titles)}.")
    return reading


def _column(heading: str) -> Column | None:
    word = "".join(filter(str.isalnum, heading[:LONGEST_QUOTE].casefold()))
    if len(word) < 3 or "@" in heading:
        return None
    return next((key for key, words in _HEADINGS.items() if re.fullmatch(words, word)), None)


def _header_among(records: list[Record]) -> int | None:
    """Find the row with most headings, or the later of two: a title may be "Students"."""
    first = records[: MOST_TITLE_ROWS + 1]
    best, most = None, 1
    for number, record in enumerate(first):
        others = [other for other in first if other.cells != record.cells]
        columns = {
            column
            for place, cell in enumerate(record.cells)
            # "Student" all down a column is a role, and no heading.
            if (column := _column(cell)) and all(other.cell(place) != cell for other in others)
        }
        if len(columns) > most or (len(columns) == most and (best is None or _says_name(record))):
            is_repeat = best is not None and first[best].cells == record.cells
            best, most = best if is_repeat else number, len(columns)
    return best


def _says_name(record: Record) -> bool:
    return any("name" in cell.casefold() for cell in record.cells)


def _columns_of(header: Record) -> dict[Column, int]:
    columns: dict[Column, int] = {}
    for place, heading in enumerate(header.cells):
        if (column := _column(heading)) is None:
            continue
        if column in columns:
            raise ValidationError(
                f"Line {header.line} has two columns that could hold the {column.value}: "
                f"{quoted_list([header.cells[columns[column]], heading])}. "
                "Change the heading of the one to ignore."
            )
        columns[column] = place
    if columns.keys() == {Column.EMAIL}:
        raise ValidationError(
            f"Line {header.line} looks like a header, but has no column called Name, or First "
            "name and Last name. Change its headings to those."
        )
    if columns.keys() >= {Column.NAME, Column.FIRST, Column.LAST}:
        del columns[Column.FIRST], columns[Column.LAST]
    return columns


def _under_header(header: Record, rows: list[Record]) -> Reading:
    columns = _columns_of(header)
    # Beside a first name, "Name" is the last name, and the other way round.
    order = (Column.FIRST, Column.NAME, Column.LAST)
    naming = [columns[column] for column in order if column in columns]
    width = len(header.cells)
    others_fit = any(len(row.cells) == width for row in rows)
    reading = Reading()
    for row in rows:
        cells, problem = [row.cell(place) for place in naming], ""
        if row.cells == header.cells:
            problem = "This line repeats the header."
        elif len(row.cells) > width and (others_fit or any(row.cells[width:])):
            problem = (
                f"It has {len(row.cells)} cells, and the header has {width}. Put a name that "
                "holds a comma in quotes."
            )
        elif len(cells) > 1 and Column.NAME in columns:
            cells = _without_repeat(cells, name=row.cell(columns[Column.NAME]))
        parts = _halves(cells[0]) if len(cells) == 1 else (" ".join(cells).strip(),)
        reading.entries.append(Entry(row.line, parts, row.cell(columns.get(Column.EMAIL)), problem))
    source = " and then ".join(quoted_list([header.cells[place]]) for place in naming)
    reading.notes.append(f"Line {header.line} is the header. Names come from {source}.")
    ignored = [
        heading or f"column {place + 1}"
        for place, heading in enumerate(header.cells)
        if place not in columns.values() and (heading or any(row.cell(place) for row in rows))
    ]
    if ignored:
        reading.notes.append(f"Ignored columns: {quoted_list(ignored)}.")
    return reading


def _without_repeat(cells: list[str], *, name: str) -> list[str]:
    """A "Name" that is the whole name already takes no other part."""
    words = set(name.replace(",", " ").split())
    is_whole = len(words) > 1 and all(
        set(cell.replace(",", " ").split()) <= words for cell in cells
    )
    return [name] if is_whole else cells


def _halves(name: str) -> tuple[str, ...]:
    """Divide "Smith, Anna". With more commas it stays whole, and the rules for names refuse it."""
    halves = tuple(half.strip() for half in name.split(","))
    return halves if len(halves) == 2 and all(halves) else (name,)


def _without_header(rows: list[Record]) -> Reading:
    places = Counter(place for row in rows for place, cell in enumerate(row.cells) if "@" in cell)
    usual = places.most_common(1)[0][0] if places else None
    reading, ignored = Reading(), []
    for row in rows:
        cells = {place: cell for place, cell in enumerate(row.cells) if cell}
        emails = [cells.pop(place) for place, cell in list(cells.items()) if "@" in cell]
        if not emails and usual in cells and len(cells) > 1:
            emails = [cells.pop(usual)]  # Where the other rows have theirs, so a mistyped one.
        # A number beside a name is a row's or a pupil's number.
        words = [cell for cell in cells.values() if any(map(str.isalpha, cell))]
        used = (words or [*cells.values()] or [""])[:2]
        parts = _halves(used[0]) if "," in used[0] else tuple(used)
        used = used[:1] if "," in used[0] else used
        ignored += [cell for cell in cells.values() if cell not in used]
        problem = "It has more than one email address." if len(emails) > 1 else ""
        reading.entries.append(Entry(row.line, parts, emails[0] if emails else "", problem))
    if len(rows) > 1:
        reading.notes.append("No header was found, so every line is taken for an account.")
    if ignored:
        reading.notes.append(
            f"Ignored cells: {quoted_list(list(dict.fromkeys(ignored)))}. To choose the columns, "
            "add a header with Name, or First name and Last name, and Email."
        )
    return reading
