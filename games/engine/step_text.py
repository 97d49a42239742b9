"""The sentence of each step of a proof.

A number is always called by the digit that it shows. Left, right, upper and lower only ever tell
equal digits apart, in the game's coordinates, so a board that is turned can turn those words.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from .grid import Cell

_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight")


def spell(count: int) -> str:
    return _WORDS[count] if count < len(_WORDS) else str(count)


def spell_mines(count: int) -> str:
    return "one mine" if count == 1 else f"{spell(count)} mines"


@dataclass(frozen=True, slots=True)
class Number:
    """A number as a sentence speaks of it."""

    name: str
    shown: int
    need: int

    @property
    def its_mines(self) -> str:
        if self.need < self.shown:
            return "its last mine" if self.need == 1 else f"its last {spell(self.need)} mines"
        return {1: "its mine", 2: "both its mines"}.get(self.need, "all its mines")


def name_of(cell: Cell, digit: int, alike: Sequence[Cell]) -> str:
    """Tell a number from the other lit ones that show the same digit."""
    if not alike:
        return f"the {digit}"
    x, y = cell
    leads = {
        "left": min(column - x for column, _ in alike),
        "right": min(x - column for column, _ in alike),
        "upper": min(row - y for _, row in alike),
        "lower": min(y - row for _, row in alike),
    }
    place = max(leads, key=leads.__getitem__)
    return f"the {place if leads[place] > 0 else 'middle'} {digit}"


def _sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def _listed(parts: Sequence[str]) -> str:
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"


def _safe(count: int) -> str:
    return "the circled cell is safe" if count == 1 else "the circled cells are safe"


def _mined(count: int) -> str:
    return "the crossed cell is a mine" if count == 1 else "the crossed cells are mines"


def _left(count: int) -> str:
    return f"{spell_mines(count)} {'is' if count == 1 else 'are'} left"


def one_number_mines(number: Number) -> str:
    count, last = spell(number.need), "last " if number.need < number.shown else ""
    room = f"has only {count} cells for its {last}{count} mines"
    if number.need == 1:
        room = f"has only one cell for its {last}mine"
    return _sentence(f"{number.name} {room}, so {_mined(number.need)}")


def one_number_safe(number: Number, safe: int) -> str:
    has = {0: "touches no mine", 1: "already has its mine", 2: "already has both its mines"}
    filled = has.get(number.shown, "already has all its mines")
    return _sentence(f"{number.name} {filled}, so {_safe(safe)}")


def plain_mines(found: int) -> str:
    return _sentence(
        "each lit number touches only as many closed cells as it has mines,"
        f" so the {spell(found)} crossed cells are mines"
    )


def known_mines_off(numbers: Sequence[Number]) -> str:
    needs = [f"{number.name} still needs {spell(number.need)}" for number in numbers]
    return _sentence(f"take off the known mines: {_listed(needs)}")


def pair_mines(giver: Number, taker: Number, mines: int) -> str:
    return _sentence(
        f"{giver.name} allows only {spell_mines(giver.need)} in the shaded cells and"
        f" {taker.name} needs {spell(taker.need)}, so {_mined(mines)}"
    )


def pair_safe(giver: Number, taker: Number, safe: int) -> str:
    return _sentence(
        f"{giver.name} must have {giver.its_mines} in the shaded cells,"
        f" which fills {taker.name} too, so {_safe(safe)}"
    )


def at_most(number: Number, mines: int) -> str:
    if mines == number.need:
        return _sentence(f"{number.name} allows at most {spell_mines(mines)} in the shaded cells")
    return _sentence(
        f"with at least {spell_mines(number.need - mines)} in the cells shaded before,"
        f" {number.name} allows at most {spell(mines)} in the cells shaded now"
    )


def at_least(number: Number, mines: int, *, before: int, elsewhere: int) -> str:
    """``before`` of its mines at most lie in the cells of the earlier steps."""
    if not before and not elsewhere:
        return _sentence(f"{number.name} must have {number.its_mines} in the shaded cells")
    room = [f"at most {spell_mines(before)} in the cells shaded before"] if before else []
    if elsewhere:
        room.append(f"room for only {spell_mines(elsewhere)} elsewhere")
    where = "the cells shaded now" if before else "the shaded cells"
    return _sentence(
        f"with {_listed(room)}, {number.name} needs at least {spell(mines)} in {where}"
    )


def chain_mines(number: Number, held: int, mines: int) -> str:
    return _sentence(
        f"the shaded cells hold at most {spell_mines(held)} and {number.name} needs"
        f" {spell(number.need)}, so {_mined(mines)}"
    )


def chain_safe(number: Number, safe: int) -> str:
    return _sentence(
        f"the shaded cells hold at least {spell_mines(number.need)},"
        f" which fills {number.name}, so {_safe(safe)}"
    )


def count_mines(left: int, mines: int) -> str:
    if left == mines:
        return _sentence(f"{_left(left)} for as many cells, so {_mined(mines)}")
    return _sentence(
        f"{_left(left)} and the shaded cells hold at most {spell(left - mines)}, so {_mined(mines)}"
    )


def count_safe(left: int, safe: int) -> str:
    if not left:
        return _sentence(f"the mine count leaves no mine to find, so {_safe(safe)}")
    every = {1: "it", 2: "both"}.get(left, "them all")
    return _sentence(f"only {_left(left)} and the shaded cells must hold {every}, so {_safe(safe)}")


def no_layout(left: int | None) -> str:
    total = "" if left is None else f" with the {spell_mines(left)} still to find"
    return _sentence(
        f"no layout that fits the lit numbers{total} has a mine in the circled cell, so it is safe"
    )
