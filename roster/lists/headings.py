"""Which row of a list is its header, and what each heading means."""

import re
from enum import Enum

from django.core.exceptions import ValidationError

from roster.lists.records import LONGEST_QUOTE, Record, quoted_list

MOST_TITLE_ROWS = 10


class Column(Enum):
    NAME = "name"
    FIRST = "first name"
    LAST = "last name"
    EMAIL = "email"


_WHOSE = "(student|pupil|player|member|user|display|full)?s?(legal|preferred)?"
_HEADINGS = {
    Column.NAME: f"{_WHOSE}(names?|surnameforename|forenamesurname)?",
    Column.FIRST: f"{_WHOSE}(first(names?)?|forenames?|givennames?|vorname|prénom)",
    Column.LAST: f"{_WHOSE}(last(names?)?|surnames?|familynames?|nachname|nom)",
    Column.EMAIL: f"{_WHOSE}e?mails?(address|adresse)?",
}
NAME_WORD = re.compile(r"\b(sur|fore|user|nick)?names?\b", re.IGNORECASE)
_WHOLE_NAME = re.compile("user|display|full", re.IGNORECASE)


def _column(heading: str) -> Column | None:
    word = "".join(filter(str.isalnum, heading[:LONGEST_QUOTE].casefold()))
    word = word.removesuffix("optional").removesuffix("required")
    if len(word) < 3 or "@" in heading or "#" in heading:  # "Student #" is a number.
        return None
    return next((key for key, words in _HEADINGS.items() if re.fullmatch(words, word)), None)


def header_among(records: list[Record]) -> int | None:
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
        if number > 1 and len(columns) == 1 and not _says_name(record):
            continue  # This far down, "Player" is somebody's name.
        if len(columns) > most or (len(columns) == most and (best is None or _says_name(record))):
            is_repeat = best is not None and first[best].cells == record.cells
            best, most = best if is_repeat else number, len(columns)
    return best


def _says_name(record: Record) -> bool:
    return any("name" in cell.casefold() for cell in record.cells)


def columns_of(header: Record) -> dict[Column, int]:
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
        # "Student", beside a first and a last name, may well be a number.
        is_name = NAME_WORD.search(header.cells[columns[Column.NAME]])
        for unused in (Column.FIRST, Column.LAST) if is_name else (Column.NAME,):
            del columns[unused]
    elif Column.NAME in columns and _WHOLE_NAME.search(header.cells[columns[Column.NAME]]):
        columns.pop(Column.FIRST, None)
        columns.pop(Column.LAST, None)
    return columns
