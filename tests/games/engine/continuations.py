"""Every layout of a small position and every risk-free way on from it, without the engine."""

from collections import defaultdict
from fractions import Fraction
from functools import cached_property
from itertools import combinations
from random import Random

from .models import neighbours


class Continuations:
    def __init__(self, view, mines):
        shown = {(x, y): s for y, row in enumerate(view.split()) for x, s in enumerate(row)}
        self.around = {cell: frozenset(neighbours(cell, shown)) for cell in shown}
        self.closed = frozenset(cell for cell in shown if shown[cell] == "#")
        numbers = [(self.around[cell], int(shown[cell])) for cell in shown.keys() - self.closed]
        self.layouts = [
            layout
            for layout in map(frozenset, combinations(self.closed, mines))
            if all(len(layout & ring) == number for ring, number in numbers)
        ]
        self.safe = self.closed.difference(*self.layouts)
        self.mines = self.closed.intersection(*self.layouts)
        self.undecided = sorted(self.closed - self.safe - self.mines)

    def risk(self, cell, layouts=None):
        layouts = layouts or self.layouts
        return Fraction(sum(cell in layout for layout in layouts), len(layouts))

    def final_risks(self, cell):
        """The risks that a cell can have once no safe cell is left to open."""
        return {self.risk(cell, layouts) for layouts in self._ends}

    @cached_property
    def _ends(self):
        ends, waiting = [], [(self.layouts, self.closed)]
        while waiting:
            layouts, closed = waiting.pop()
            if not (safe := closed.difference(*layouts)):
                ends.append(layouts)
                continue
            by_numbers = defaultdict(list)
            for layout in layouts:
                by_numbers[tuple(len(layout & self.around[cell]) for cell in safe)].append(layout)
            waiting += [(alike, closed - safe) for alike in by_numbers.values()]
        return ends

    def smallest_enclosure(self, cell):
        return next((region for region in self._enclosures if cell in region), None)

    @cached_property
    def _enclosures(self):
        sizes = range(2, len(self.undecided) + 1)
        regions = (frozenset(c) for size in sizes for c in combinations(self.undecided, size))
        return [region for region in regions if self._is_enclosed(region)]

    def _is_enclosed(self, region):
        def is_fixed(cells):
            first = len(self.layouts[0] & cells)
            return all(len(layout & cells) == first for layout in self.layouts)

        outside = self.around.keys() - region - self.mines
        return is_fixed(region) and all(is_fixed(region & self.around[cell]) for cell in outside)


def small_positions(seed, count, most_closed=12):
    """Yield views with a safe cell and a cell in doubt, and their totals of mines."""
    rng = Random(seed)
    while count:
        width, height = rng.choice([(2, 9), (3, 7), (4, 5), (5, 5), (4, 6), (1, 14)])
        cells = [(x, y) for y in range(height) for x in range(width)]
        mines = set(rng.sample(cells, rng.randint(3, 7)))
        # Cells stay closed in a patch, as they do in play, with a few more anywhere.
        cx, cy = rng.choice(cells)
        clear = [cell for cell in cells if cell not in mines]
        clear.sort(key=lambda c: abs(c[0] - cx) + abs(c[1] - cy) + rng.uniform(0, 3))
        closed = {*mines, *clear[: rng.randint(1, most_closed - len(mines) - 1)], rng.choice(clear)}
        shown = ["#" if c in closed else str(len(mines & {*neighbours(c, cells)})) for c in cells]
        view = "\n".join("".join(shown[y * width : (y + 1) * width]) for y in range(height))
        brute = Continuations(view, len(mines))
        if brute.safe and brute.undecided:
            count -= 1
            yield view, len(mines)
