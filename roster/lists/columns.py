"""Which of a list's cells are names and emails: by its header, or else by what they hold."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from django.core.exceptions import ValidationError

from roster.lists.headings import NAME_WORD, Column, columns_of, header_among
from roster.lists.records import Record, plain_lines, quoted_list, separators_of, split

MOST_ROWS = 500
_LIST_MARKER = re.compile(r"\A(\d{1,3}[.)]|[-*•])\s+")
_SUM = re.compile(r"(totals?|count)\W*\d*", re.IGNORECASE)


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


def read_list(text: str) -> Reading:
    """Return a list's rows, and notes on all that was left out. Raise `ValidationError`."""
    text, separators = separators_of(plain_lines(text))
    records = split(text, separators[0])
    place = header_among(records)
    if place is not None and len(records[place].cells) == 1:
        # With one heading there is one column, so a comma further down is inside a name.
        records = split(text, "\t")
        place = header_among(records)
    rows = records if place is None else records[place + 1 :]
    if not rows:
        raise ValidationError("The list has no names.")
    if len(rows) > MOST_ROWS:
        raise ValidationError(f"Add at most {MOST_ROWS} at once; this list has {len(rows):,} rows.")
    reading = _without_header(rows) if place is None else _under_header(records[place], rows)
    if _SUM.fullmatch(" ".join((last := reading.entries[-1]).parts)):
        reading.entries[-1] = replace(last, problem="This line looks like a total, not a name.")
    if titles := [" ".join(filter(None, record.cells)) for record in records[: place or 0]]:
        reading.notes.append(f"Ignored above the header: {quoted_list(titles)}.")
    return reading


def _under_header(header: Record, rows: list[Record]) -> Reading:
    columns = columns_of(header)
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
    if len(halves := columns.keys() - {Column.EMAIL}) == 1 and Column.NAME not in halves:
        reading.notes.append(f"Only the {halves.pop().value} was found, so it is the whole name.")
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
        cells = {place: _LIST_MARKER.sub("", cell) for place, cell in enumerate(row.cells) if cell}
        emails = [cells.pop(place) for place, cell in list(cells.items()) if "@" in cell]
        if not emails and usual in cells and len(cells) > 1:
            emails = [cells.pop(usual)]  # Where the other rows have theirs, so a mistyped one.
        # A number beside a name is a row's or a pupil's number.
        words = [cell for cell in cells.values() if any(map(str.isalpha, cell))]
        if len(plain := [word for word in words if not any(map(str.isdigit, word))]) > 1:
            words = plain  # Beside two such cells, "7B" is a class.
        used = (words or [*cells.values()] or [""])[:2]
        parts = _halves(used[0]) if "," in used[0] else tuple(used)
        used = used[:1] if "," in used[0] else used
        ignored += [cell for cell in cells.values() if cell not in used]
        problem = "It has more than one email address." if len(emails) > 1 else ""
        if row is rows[0] and any(map(NAME_WORD.search, row.cells)):
            problem = (
                "This looks like a header. Call its columns Name, or First name and Last name."
            )
        reading.entries.append(Entry(row.line, parts, emails[0] if emails else "", problem))
    if len(rows) > 1:
        reading.notes.append("No header was found, so every line is taken for an account.")
    if ignored:
        reading.notes.append(
            f"Ignored cells: {quoted_list(list(dict.fromkeys(ignored)))}. To choose the columns, "
            "add a header with Name, or First name and Last name, and Email."
        )
    return reading
