"""Reading the pattern that a player asks for."""

from core.refusals import Refusal, quoted
from core.text import normalized
from games.engine import Technique
from games.lesson_links import LESSON_SLUGS
from learn.engine.making import KINDS

LONGEST_TYPED = 100


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, normalized("NFKC", name))).casefold()


_NAMED: dict[str, Technique | None] = {
    "any": None,
    **{_bare(name): kind for kind in KINDS for name in (kind, kind.label, LESSON_SLUGS[kind])},
}


def read_pattern(typed: str) -> Technique | None:
    """Return the pattern with this name, however it is cased, spaced or hyphenated, or None."""
    if len(typed) <= LONGEST_TYPED and (name := _bare(typed)) in _NAMED:
        return _NAMED[name]
    choices = f"{', '.join(KINDS[:-1])} or {KINDS[-1]}"
    raise Refusal("malformed", f"No puzzle has the pattern {quoted(typed)}. Choose {choices}.")
