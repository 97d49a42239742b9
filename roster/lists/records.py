"""A list's text as rows of cells."""

import csv
import io
import re
from dataclasses import dataclass

from django.core.exceptions import ValidationError

from core.text import BYTE_ORDER_MARK

MOST_QUOTED = 8
LONGEST_QUOTE = 60

_SEPARATORS = "\t;,"  # Of two that divide as many lines, the earlier is the likelier.
_SEP_LINE = re.compile(r'\A(\s*)"?sep=([\t;,|])"?[\t;, ]*$', re.IGNORECASE | re.MULTILINE)
_END = "\0"


@dataclass(frozen=True)
class Record:
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…"


def quoted_list(texts: list[str]) -> str:
    more = f" and {len(texts) - MOST_QUOTED} more" if len(texts) > MOST_QUOTED else ""
    return ", ".join(f"“{shortened(text)}”" for text in texts[:MOST_QUOTED]) + more


def plain_lines(text: str) -> str:
    """Return the text with the lines that a text box would show for it."""
    return re.sub("\r\n?", "\n", text.replace(BYTE_ORDER_MARK, ""))


def separators_of(text: str) -> tuple[str, list[str]]:
    """Return the text without Excel's `sep=` line, and what may divide it, the likeliest first."""
    if stated := _SEP_LINE.match(text):
        return stated[1] + text[stated.end() :], [stated[2]]
    unquoted = re.sub('"[^"\n]*"', "_", text)
    lines = [line.rstrip(f"{_SEPARATORS} ") for line in unquoted.split("\n")]

    def likelihood(separator: str) -> tuple[int, int]:
        # A spreadsheet pads a short row, and that alone may show its separator.
        return sum(separator in line for line in lines), text.count(f"{separator}\n")

    return text, sorted(_SEPARATORS, key=likelihood, reverse=True)


def split(text: str, separator: str) -> list[Record]:
    """Return the rows that hold anything, each with the number of its first line."""
    # An open quote takes in the rest of the text, and so this last line too.
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=separator, skipinitialspace=True)
    records, line = [], 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                records.append(Record(line, [cell.strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error:
        raise ValidationError(f"Line {line} has a cell that is far too long.") from None
    if (last := records.pop()).cells != [_END]:
        raise ValidationError(f'Line {last.line} opens a quote (") that is never closed.')
    return records
