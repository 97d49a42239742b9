"""Which names a player may take, apart from those that others have.

A name is letters, marks and digits of any script, with a little punctuation between them. So it
is one segment of a URL, and nothing in it is invisible or turns the text around it.
"""

import re
import unicodedata
from itertools import groupby

from django.core.exceptions import ValidationError

from accounts.names.lookalikes import skeleton, tidy_name
from core.text import JOINERS

LONGEST_NAME = 30
LONGEST_TYPED = 200  # Before tidying, which is not free.
MOST_MARKS = 4  # On one letter. Tibetan and Burmese reach it; more is for spoiling a page.

# After the ASCII: the Catalan and Japanese middle dots, Hebrew geresh, gershayim and maqaf, and
# the Tibetan syllable mark.
_PUNCTUATION = " '-_.\u00b7\u30fb\u05f3\u05f4\u05be\u0f0b"
# Letters and marks by their category, which draw nothing: fillers and variation selectors.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]"
)
# These share so many shapes that a word which mixes them is a disguise.
_RIVAL_SCRIPTS = {"LATIN", "CYRILLIC", "GREEK", "ARMENIAN", "CHEROKEE", "COPTIC", "LISU"}
_VIRAMA = 9  # Its canonical combining class.

_RESERVED_ANYWHERE = ("administrator", "beaconfield", "moderator")
_RESERVED_WORDS = ("admin", "admins", "mod", "mods", "official", "staff", "sysadmin")
_RESERVED_NAMES = (
    "anonymous",
    "deleted",
    "deleted player",
    "guest",
    "operator",
    "root",
    "support",
    "system",
)
_DIGITS_FOR_LETTERS = str.maketrans("i3457", "least")


def check_spelling(text: str) -> None:
    """Refuse, with the reason, a name that could not be read, typed or linked to."""
    name = tidy_name(text)
    if not name:
        raise ValidationError("Enter a name.", "required")
    if len(name) > LONGEST_NAME:
        raise ValidationError(
            f"Use at most {LONGEST_NAME} characters; this has {len(name)}.", "too_long"
        )
    for place in range(len(name)):
        _check_character(name, place)
    if not name.lstrip("_")[:1].isalnum():
        raise ValidationError("Start the name with a letter or a digit.", "start")
    if any(marks and len(list(run)) > MOST_MARKS for marks, run in groupby(name, _is_mark)):
        raise ValidationError(f"Put at most {MOST_MARKS} marks on one letter.", "marks")
    for word in _words(name):
        scripts = sorted({_script(letter) for letter in word} & _RIVAL_SCRIPTS)
        if len(scripts) > 1:
            raise ValidationError(
                f"“{word}” mixes {' and '.join(script.title() for script in scripts)} letters, "
                "which look alike. Write each word in one alphabet.",
                "mixed",
            )


def check_not_reserved(name: str) -> None:
    """Refuse a name that could pass for the site's own voice, or for a guest."""
    words = {_gist(form) for word in _words(name) for form in _readings(word)}
    whole = {_gist(name), _gist(name.rstrip("0123456789"))}
    found = [word for word in _RESERVED_ANYWHERE if _gist(word) in _gist(name)]
    found += [word for word in _RESERVED_WORDS if _gist(word) in words | whole]
    found += [word for word in _RESERVED_NAMES if _gist(word) in whole]
    if _gist(name).startswith(_gist("admin")):
        found.append("admin")
    if found:
        raise ValidationError(
            f"That name could be taken for “{found[0]}”, which the site keeps for itself and its "
            "moderators.",
            "reserved",
        )


def _check_character(name: str, place: int) -> None:
    character = name[place]
    kind = unicodedata.category(character)
    if character in JOINERS and _joiner_belongs(name, place):
        return
    if kind in {"Cc", "Cf", "Cs"} or _BLANK.match(character):
        raise ValidationError(
            f"Remove the invisible character U+{ord(character):04X} at position {place + 1}.",
            "invisible",
        )
    if not (kind[0] == "L" or kind in {"Mn", "Mc", "Nd", "Nl"} or character in _PUNCTUATION):
        raise ValidationError(
            f"A name cannot contain “{character}”. Use letters, digits, spaces and ' - _ .",
            "character",
        )


def _joiner_belongs(name: str, place: int) -> bool:
    """Say whether a joiner is spelling: within a Persian word, or beside an Indic virama."""
    neighbours = name[max(place - 1, 0) : place] + name[place + 1 : place + 2]
    if any(unicodedata.combining(neighbour) == _VIRAMA for neighbour in neighbours):
        return True
    return [_script(neighbour) for neighbour in neighbours] == ["ARABIC", "ARABIC"]


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] == "M"


def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


def _words(name: str) -> list[str]:
    return re.split(f"[{re.escape(_PUNCTUATION)}]", name)


def _readings(word: str) -> list[str]:
    """Return a word, and the parts that capitals and digits divide it into: "The", "Mod", "7"."""
    return [word, word.strip("0123456789"), *re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", word)]


def _gist(text: str) -> str:
    """Return a looser skeleton, blind to accents, punctuation and digits that stand for letters."""
    return "".join(filter(str.isalnum, skeleton(text))).translate(_DIGITS_FOR_LETTERS)
