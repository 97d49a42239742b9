"""Short texts that players type for others to read."""

import re
import unicodedata
from typing import Literal

from django.core.exceptions import ValidationError

# Persian and the Indic scripts spell with the two joiners, and emoji are built with one.
JOINERS = "\u200c\u200d"
BYTE_ORDER_MARK = "\ufeff"
LONGEST_ID = 18
_BLANK_LETTERS = "\u115f\u1160\u2800\u3164\uffa0"  # Hangul's fillers, and an empty Braille cell.
_PIECE = re.compile(r".{1,200}(?=\s|\Z)|.{200}", re.DOTALL)


def normalized(form: Literal["NFC", "NFD", "NFKC", "NFKD"], text: str) -> str:
    """Normalise a few words at a time.

    Python sorts a run of accents in quadratic time, and no other thread runs meanwhile: 40,000 of
    them take seconds.
    """
    return "".join(unicodedata.normalize(form, piece) for piece in _PIECE.findall(text))  # noqa: TID251


def is_id(text: str) -> bool:
    """Say whether the text is a number that a database could hold as a row's id."""
    return text.isdecimal() and len(text) <= LONGEST_ID


def tidy_title(text: str) -> str:
    return " ".join(normalized("NFC", text.replace(BYTE_ORDER_MARK, "")).split())


def clean_title(text: str, *, longest: int) -> str:
    """Return a one-line name with its spaces tidied, or say what is wrong with it."""
    title = tidy_title(text)
    if len(title) > longest:
        raise ValidationError(f"Use at most {longest} characters; this has {len(title)}.")
    for character in title:
        if unicodedata.category(character) in {"Cc", "Cf", "Cs"} and character not in JOINERS:
            raise ValidationError(f"Remove the invisible character U+{ord(character):04X}.")
    if not title.strip(f"{JOINERS}{_BLANK_LETTERS} "):
        raise ValidationError("Enter a name.")
    return title
