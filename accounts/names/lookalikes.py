"""When two names count as the same, and when they only look it."""

from functools import cache

from core.text import BYTE_ORDER_MARK, JOINERS, normalized

_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc", "'"))


def tidy_name(text: str) -> str:
    """Return a name as it is stored: one form for each letter, single spaces, plain apostrophes."""
    composed = normalized("NFKC", text.translate(_APOSTROPHES).replace(BYTE_ORDER_MARK, ""))
    # NFKC splits the Thai and Lao vowel AM in two, which nobody types.
    composed = composed.replace("\u0e4d\u0e32", "\u0e33").replace("\u0ecd\u0eb2", "\u0eb3")
    return " ".join(composed.split())


def name_key(text: str) -> str:
    """Return what is equal for every way of typing one name."""
    return tidy_name(_fold_case(tidy_name(text)))


def _fold_case(text: str) -> str:
    # Turkish pairs I with ı and İ with i, so all four must fold to one letter.
    return text.casefold().replace("ı", "i").replace("i\u0307", "i")


def skeleton(text: str) -> str:
    """Return what is equal for names that a reader could take for one another.

    This is the skeleton of Unicode's TS 39, taken before and after folding the case, since
    Cyrillic "В" passes for "B" while "в" does not pass for "b". Accents count as a difference.
    """
    shapes = _prototypes()
    plain = normalized("NFKD", tidy_name(text)).translate(shapes)
    plain = normalized("NFD", _fold_case(plain)).translate(shapes)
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
            prototypes[ord(character)] = normalized("NFD", other)
    return prototypes | {ord("_"): " "}  # An underlined link hides an underscore.
