"""Reasoning as a player does: "at least one mine here, so at most one there"."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from .budget import Budget, OutOfSteps
from .clues import Clue

COUNTER = -1
"""Stands for the mine count among the numbers: it is a clue on every closed cell."""

_MOST_TRIED = 200


class Bound(NamedTuple):
    """``number`` puts at least, or at most, ``mines`` mines in ``cells``.

    Its other cells are covered by ``reasons``: bounds of the opposite kind, which share none.
    """

    number: int
    cells: int
    mines: int
    at_least: bool
    reasons: tuple["Bound", ...] = ()

    @property
    def is_certain(self) -> bool:
        """Whether all its cells are mines, or all are safe."""
        return self.mines == (self.cells.bit_count() if self.at_least else 0)

    @property
    def numbers(self) -> frozenset[int]:
        return frozenset([self.number]).union(*(reason.numbers for reason in self.reasons))

    def within(self, cells: int) -> int:
        """Say how many mines it puts, at least or at most, in those of its cells."""
        return self.mines - (self.cells & ~cells).bit_count() if self.at_least else self.mines


def next_certainty(clues: Mapping[int, Clue], target: int, budget: Budget) -> Bound | None:
    """Find the shortest reasoning that makes some cells certain, on the way to a safe target."""

    def effort(bound: Bound) -> tuple[int, bool, bool]:
        ends = bool(bound.cells & target)
        # A 1-2 is learnt as its mine first, and then its safe cell.
        return len(bound.numbers), not bound.at_least if bound.reasons else not ends, not ends

    newest = [
        Bound(number, cells, need, at_least)
        for number, (cells, need) in clues.items()
        for at_least in (True, False)
    ]
    known: dict[tuple[int, int, bool], Bound] = {}
    with suppress(OutOfSteps):
        while newest:
            if certain := [bound for bound in newest if bound.is_certain]:
                return min(certain, key=effort)
            # The counter bounds nearly every cell, so nothing short follows from its bounds.
            for bound in sorted(newest, key=effort):
                if bound.number != COUNTER:
                    known.setdefault((bound.cells, bound.mines, bound.at_least), bound)
            newest = [
                bound
                for number, clue in clues.items()
                for at_least in (True, False)
                for bound in _bounds_of(number, clue, at_least, [*known.values()], target, budget)
                if bound.is_certain
                or (number != COUNTER and (bound.cells, bound.mines, at_least) not in known)
            ]
    return None


def _bounds_of(
    number: int, clue: Clue, at_least: bool, known: list[Bound], target: int, budget: Budget
) -> Iterator[Bound]:
    """Yield what a number says of its other cells, given known bounds on some of them."""
    cells, need = clue
    budget.spend(len(known))
    telling = [
        bound
        for bound in known
        if bound.at_least != at_least
        and 0 < bound.within(cells) < (bound.cells & cells).bit_count()
        and number not in bound.numbers
        and not (number == COUNTER and bound.at_least and bound.cells & target)
    ]
    for reasons, covered in islice(_apart(telling, cells), _MOST_TRIED):
        budget.spend(5 + len(telling))
        rest, left = cells ^ covered, need - sum(reason.within(cells) for reason in reasons)
        if rest and (left > 0 if at_least else left < rest.bit_count()):
            yield Bound(number, rest, left, at_least, reasons)


def _apart(bounds: list[Bound], cells: int) -> Iterator[tuple[tuple[Bound, ...], int]]:
    """Yield each choice of bounds that share none of these cells, with the cells that it covers."""
    for place, first in enumerate(bounds):
        covered = first.cells & cells
        yield (first,), covered
        others = [bound for bound in bounds[place + 1 :] if not bound.cells & covered]
        for chosen, more in _apart(others, cells):
            yield (first, *chosen), covered | more
