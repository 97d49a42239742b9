"""When two names count as the same, and when they only look it."""

import unicodedata
from functools import cache

# Persian and the Indic scripts spell with these; they change a shape and have none themselves.
JOINERS = "\u200c\u200d"
_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc", "'"))


def tidy_name(text: str) -> str:
    """Return a name as it is stored: one form for each letter, single spaces, plain apostrophes."""
    composed = unicodedata.normalize("NFKC", text.translate(_APOSTROPHES).strip().strip("\ufeff"))
    # NFKC splits the Thai and Lao vowel AM in two, which nobody types.
    composed = composed.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")
    return " ".join(composed.split())


def name_key(text: str) -> str:
    """Return what is equal for every way of typing one name."""
    return tidy_name(tidy_name(text).casefold())


def skeleton(text: str) -> str:
    """Return what is equal for names that a reader could take for one another.

    This is the skeleton of Unicode's TS 39, taken before and after folding the case, since
    Cyrillic "В" passes for "B" while "в" does not pass for "b". Accents count as a difference.
    """
    shapes = _prototypes()
    plain = unicodedata.normalize("NFKD", tidy_name(text)).translate(shapes)
    plain = unicodedata.normalize("NFD", plain.casefold()).translate(shapes)
    return "".join(letter for letter in plain.casefold() if letter not in JOINERS)


@cache
def _prototypes() -> dict[int, str]:
    """Map each confusable character to one representative of its look."""
    from confusable_homoglyphs.confusables import confusables_data  # A large table: load on use.

    def bare(text: str) -> str:
        return text.replace("\u200e", "")  # The table wraps right-to-left letters in marks.

    def plainness(text: str) -> tuple[bool, str]:
        return not text.isascii(), text

    # The table lists each pair both ways: a prototype has all its look-alikes, they have only it.
    alike = {bare(key): [bare(x["c"]) for x in found] for key, found in confusables_data.items()}
    prototypes = {}
    for character, others in alike.items():
        if len(character) != 1 or len(others) != 1:
            continue
        other = others[0]
        if len(other) > 1 or len(alike[other]) > 1 or plainness(other) < plainness(character):
            prototypes[ord(character)] = unicodedata.normalize("NFD", other)
    return prototypes
