"""A text's lines, and the cells that are written on them."""

import re
from collections import Counter

from .symbols import SEPARATORS

Line = tuple[int, str]
"""A line's number, and its text."""

FILLER = re.compile(rf"[\s{SEPARATORS}]+")


def bare(text: str) -> str:
    return FILLER.sub("", text)


def usual_length(lines: list[Line]) -> int:
    lengths = Counter(len(cells) for _, text in lines if (cells := bare(text)))
    return lengths.most_common(1)[0][0] if lengths else 0


def is_boxed(text: str) -> bool:
    return len(ends := text.strip()) > 1 and ends[0] == ends[-1] == "|"
