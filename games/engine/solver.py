"""Which cells are certain, and the exact chance of a mine in the others."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from math import comb

from .bits import bits_of
from .budget import Budget, OutOfSteps
from .clues import Clue, Contradiction, Position, cells_of, clues_by_cell, settle, split
from .grid import Cell
from .region import Region, Tally, multiply_tallies

SOLVER_STEPS = 600_000
"""The budget of each of the solver's three stages: sweeping, its fallback, and counting."""


@dataclass(frozen=True, slots=True)
class Analysis:
    """What follows from a view.

    If the work ran past its bound, ``complete`` is false: the certain cells are still certain,
    but there may be more, and ``probability`` holds those cells only.
    """

    safe: frozenset[Cell]
    mines: frozenset[Cell]
    probability: dict[Cell, float]
    complete: bool


@dataclass(slots=True)
class Deductions:
    """What the numbers prove without the mine count."""

    safe: int
    mines: int
    regions: list[Region]
    complete: bool


def deduce(clues: Iterable[Clue], steps: int = SOLVER_STEPS) -> Deductions:
    """Apply the cheap rules, then sweep each region; one too tangled is read piece by piece."""
    safe, mines, rest = settle(clues)
    found = Deductions(safe, mines, [], complete=True)
    tangled = _sweep(rest, found, Budget(steps))
    if tangled:
        budget = Budget(steps)
        # What the pieces prove may cut the region into parts that can be swept after all.
        tangled = _sweep(_read_pieces(tangled, found, budget), found, budget)
    found.complete = not tangled
    return found


def _sweep(clues: list[Clue], found: Deductions, budget: Budget) -> list[Clue]:
    """Add to ``found`` the regions that fit in the budget, and return the other clues."""
    tangled = []
    for members in split(clues):
        try:
            region = Region(members, budget)
        except OutOfSteps:
            tangled += members
            continue
        safe, mines = region.certain()
        found.safe |= safe
        found.mines |= mines
        found.regions.append(region)
    return tangled


def _read_pieces(clues: list[Clue], found: Deductions, budget: Budget) -> list[Clue]:
    """Reason from each clue and those that overlap it; return what remains of the clues."""
    seen = set()
    while True:
        touching = clues_by_cell(clues)
        safe, mines = found.safe, found.mines
        with suppress(OutOfSteps):
            budget.spend(8 * len(clues))
            for cells, _ in clues:
                places = {place for bit in bits_of(cells) for place in touching[bit]}
                piece = tuple(sorted(clues[place] for place in places))
                if piece not in seen:
                    seen.add(piece)
                    more_safe, more_mines = Region(list(piece), budget).certain()
                    safe |= more_safe
                    mines |= more_mines
        if safe & mines:
            raise Contradiction
        if (safe, mines) == (found.safe, found.mines):
            return clues
        found.safe, found.mines, clues = settle(clues, safe, mines)


def weigh(
    found: Deductions, closed: int, mines: int, steps: int = SOLVER_STEPS
) -> tuple[int, list[tuple[int, int]]]:
    """Count the layouts of the whole field, and for each group those with a mine in a given cell.

    Regions depend on one another only through their totals. Whatever mines they leave over lie
    anywhere in the cells that touch no number.
    """
    budget = Budget(steps)
    swept = sum(region.cells for region in found.regions)
    inland = closed & ~(swept | found.safe | found.mines)
    room, left = inland.bit_count(), mines - (found.mines & ~swept).bit_count()

    tallies = [region.count(budget) for region in found.regions]
    before: list[Tally] = [{0: 1}]
    for tally in tallies:
        before.append(multiply_tallies(before[-1], tally, budget))

    frontier = before.pop()
    ahead = {total: comb(room, left - total) if total <= left else 0 for total in frontier}
    layouts = sum(ways * ahead[total] for total, ways in frontier.items())
    if not layouts:
        raise Contradiction(f"No layout of {mines} mines fits these numbers.")
    groups = []
    if room:
        mined = sum(ways * ahead[total] * (left - total) for total, ways in frontier.items())
        groups.append((inland, mined // room))
    for region, tally, earlier in zip(
        found.regions[::-1], tallies[::-1], before[::-1], strict=True
    ):
        groups += region.weigh(
            {own: sum(ways * ahead[k + own] for k, ways in earlier.items()) for own in tally}
        )
        ahead = {k: sum(ways * ahead[k + own] for own, ways in tally.items()) for k in earlier}
    return layouts, groups


def analyse_position(position: Position, found: Deductions, steps: int = SOLVER_STEPS) -> Analysis:
    """Add the mine count to what the numbers prove."""
    grid, safe, mines = position.grid, found.safe, found.mines
    weighed = None
    if found.complete:
        with suppress(OutOfSteps):
            weighed = weigh(found, position.closed, position.mines, steps)
    probability: dict[Cell, float] = {}
    if weighed:
        layouts, groups = weighed
        for cells, mined in groups:
            # Whole numbers decide what is certain; a float could round a tiny risk to nothing.
            if mined == 0:
                safe |= cells
            elif mined == layouts:
                mines |= cells
            else:
                probability.update(dict.fromkeys(grid.cells(cells), mined / layouts))
    else:
        safe, mines = _count_roughly(position, safe, mines)
    safe_cells, mine_cells = grid.cells(safe), grid.cells(mines)
    probability.update(dict.fromkeys(safe_cells, 0.0))
    probability.update(dict.fromkeys(mine_cells, 1.0))
    return Analysis(safe_cells, mine_cells, probability, complete=weighed is not None)


def _count_roughly(position: Position, safe: int, mines: int) -> tuple[int, int]:
    """Use the mine count without counting layouts: clues that share no cell simply add up."""
    _, _, clues = settle(position.clues.values(), safe, mines)
    apart: list[Clue] = []
    taken = 0
    for clue in clues:
        if not clue[0] & taken:
            apart.append(clue)
            taken |= clue[0]
    rest = (position.closed ^ cells_of(apart), position.mines - sum(need for _, need in apart))
    return settle([rest, *clues], safe, mines)[:2]


def analyse(view: str, mines: int, *, steps: int = SOLVER_STEPS) -> Analysis:
    """Find every certain cell, and the exact chance of a mine in every closed one.

    ``mines`` is the board's total. A position that no layout fits raises ``ValueError``.
    """
    position = Position.from_view(view, mines)
    return analyse_position(position, deduce(position.clues.values(), steps), steps)
