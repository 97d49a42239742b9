"""Guesses that are forced even while safe cells wait elsewhere.

A set of undecided cells is *enclosed* if nothing outside it can tell its layouts apart: every
layout puts as many mines in it, and as many of those beside each open number and beside each
outside cell that might yet open. Its odds then stand until one of its own cells is opened, so a
guess there has to be made, and waiting gains nothing.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from math import comb, fsum

from .bits import bits_of
from .budget import Budget, OutOfSteps
from .clues import Clue, Contradiction, Position, cells_of, clues_by_cell, reduced, split
from .grid import Cell
from .region import Region, Tally, multiply_tallies
from .solver import SOLVER_STEPS, Analysis

_ROUNDING = 1e-9


def forced_guesses(
    position: Position, analysis: Analysis, cells: Iterable[Cell], steps: int = SOLVER_STEPS
) -> dict[Cell, float]:
    """Map each enclosed cell of one move to the lowest risk in its enclosure.

    A move that is sure to hit a mine is no guess, and has none. Nor has one that runs out of steps.
    """
    guessed = set(cells) - analysis.safe
    if not analysis.complete or not guessed or guessed & analysis.mines:
        return {}
    grid, search = position.grid, _Search(position, analysis, Budget(steps))
    with suppress(OutOfSteps):
        found = {cell: search.enclosure(grid.mask([cell])) for cell in sorted(guessed)}
        best = {cell: min(search.risks(region)) for cell, region in found.items() if region}
        if best and (len(guessed) == 1 or search.layouts_with(grid.mask(guessed), 0)):
            return best
    return {}


class _Search:
    """The undecided cells of a position that has been analysed in full."""

    def __init__(self, position: Position, analysis: Analysis, budget: Budget) -> None:
        self._grid = grid = position.grid
        self._chances = analysis.probability
        self._budget = budget
        self._safe, mines = grid.mask(analysis.safe), grid.mask(analysis.mines)
        known = self._safe | mines
        self._undecided = position.closed & ~known
        self._left = position.mines - mines.bit_count()
        clues = {reduced(clue, known, mines) for clue in position.clues.values()}
        self._clues = sorted(clue for clue in clues if clue[0])
        self._touching = clues_by_cell(self._clues)
        self._inland = self._undecided & ~cells_of(self._clues)
        self._fixed = {cells: True for cells, _ in self._clues} | {0: True, self._undecided: True}
        self._tallies: dict[tuple[Clue, ...], Tally] = {}
        self._layouts = 0

    def enclosure(self, cell: int) -> int:
        """Grow an enclosure round a cell, by only what it must hold. Return 0 if there is none."""
        region, more = 0, cell
        while more:
            region = self._tied_by_numbers(region, more)
            if self._sure_to_be_told(region):
                return 0
            if not self._has_fixed_total(region):
                if not (more := self._tied_by_count(region)):
                    return 0
                continue
            more = 0
            for bit in bits_of(self._grid.spread(region) & ~region & self._may_open):
                if not self._is_fixed(self._grid.rings[bit] & region):
                    if self._safe >> bit & 1:
                        return 0
                    # It could tell, but only once it is settled itself, so it shares their fate.
                    more |= 1 << bit
        return region

    @property
    def _may_open(self) -> int:
        return self._safe | self._undecided

    def _sure_to_be_told(self, region: int) -> bool:
        """Spot the usual case at little cost: a safe cell that has just these cells to count."""
        for bit in bits_of(self._grid.spread(region) & self._safe):
            seen = self._grid.rings[bit] & self._undecided
            if not seen & ~region and self._whole_mean(seen) is None:
                return True
        return False

    def _tied_by_numbers(self, region: int, more: int) -> int:
        """Add `more`, and then the fewest cells that give each open number a fixed share."""
        if more & self._inland:
            more |= self._inland
        region |= more
        waiting = bits_of(more & ~self._inland)
        while waiting:
            for place in self._touching[waiting.pop()]:
                self._budget.spend(2)
                cells = self._clues[place][0]
                for extra in _subsets(cells & ~region):
                    if self._is_fixed(cells & region | extra):
                        region |= extra
                        waiting += bits_of(extra)
                        break
        return region

    def _tied_by_count(self, region: int) -> int:
        """Return other cells whose total varies, and so could give away this region's."""
        if self._inland & ~region:
            return self._inland
        tied, rest = 0, self._undecided & ~region
        while rest:
            part = self._tied_by_numbers(0, rest & -rest)
            rest &= ~part
            if not self._has_fixed_total(part):
                tied |= part
        return tied & ~region

    def _is_fixed(self, cells: int) -> bool:
        """Say whether every layout has as many mines in these few cells."""
        if cells not in self._fixed:
            mean = self._whole_mean(cells)
            self._fixed[cells] = mean is not None and self._is_all(self.layouts_with(cells, mean))
        return self._fixed[cells]

    def _has_fixed_total(self, region: int) -> bool:
        """The same for a region of any size, in which each open number has a fixed share."""
        if region in self._fixed:
            return self._fixed[region]
        total = self._whole_mean(region)
        return total is not None and self._is_all(
            self._count_part(region, total)
            * self._count_part(self._undecided ^ region, self._left - total)
        )

    def risks(self, cells: int) -> list[float]:
        self._budget.spend(2 + cells.bit_count() // 2)
        return [self._chances[self._grid.cell_at[bit]] for bit in bits_of(cells)]

    def _whole_mean(self, cells: int) -> int | None:
        """A fixed count is its own mean. Floats only rule it out; whole numbers must confirm it."""
        mean = fsum(self.risks(cells))
        return round(mean) if abs(mean - round(mean)) < _ROUNDING else None

    def _is_all(self, layouts: int) -> bool:
        self._layouts = self._layouts or self._count(self._undecided, self._left, self._clues)
        return layouts == self._layouts

    def layouts_with(self, cells: int, mines: int) -> int:
        return self._count(self._undecided, self._left, [*self._clues, (cells, mines)])

    def _count_part(self, part: int, mines: int) -> int:
        shares = (cells & part for cells, _ in self._clues if cells & part)
        return self._count(part, mines, [(each, round(fsum(self.risks(each)))) for each in shares])

    def _count(self, cells: int, mines: int, clues: list[Clue]) -> int:
        self._budget.spend(4 * len(clues))
        tally = {0: 1}
        for members in split(clues):
            tally = multiply_tallies(tally, self._tally(members), self._budget)
        room = (cells & ~cells_of(clues)).bit_count()
        return sum(ways * comb(room, mines - k) for k, ways in tally.items() if k <= mines)

    def _tally(self, clues: list[Clue]) -> Tally:
        key = tuple(clues)
        if key not in self._tallies:
            try:
                self._tallies[key] = Region(clues, self._budget).count(self._budget)
            except Contradiction:
                self._tallies[key] = {}
        return self._tallies[key]


def _subsets(cells: int) -> Iterator[int]:
    """Yield every subset, the smallest first."""
    singles = [1 << bit for bit in bits_of(cells)]
    for size in range(len(singles) + 1):
        yield from map(sum, combinations(singles, size))
