"""Play a known layout by logic alone, to see whether it ever needs a guess.

Knowing the layout saves all counting. A number "has all its mines" exactly when no undecided mine
touches it, and "needs every closed neighbour" exactly when no undecided safe cell does. So each
rule is a few shifts on the whole field, and decides just what a player could.
"""

from .bits import BitGrid, bits_of
from .budget import Budget, OutOfSteps
from .region import add_totals
from .solver import deduce, weigh

_SEARCH_STEPS = 30_000


def has_coin_toss(grid: BitGrid, mines: int) -> bool:
    """Spot mines that could trade places with safe cells without changing any other number.

    Nothing can ever tell the two layouts apart, so most bad deals are refused unplayed.
    """
    down, everything = grid.stride, grid.everything
    safe = everything ^ mines
    for along, across in ((1, down), (down, 1)):
        unlike = mines & safe >> along | safe & mines >> along
        seen = safe | safe << across | safe >> across
        if unlike & ~(seen << along | seen >> 2 * along):
            return True
    falling = mines & safe >> 1
    rising = safe & mines >> 1
    crossed = falling & rising >> down | rising & falling >> down
    sides = safe << 1 | safe >> 2
    return bool(crossed & ~(sides << down | sides >> 2 * down))


def play_cheaply(grid: BitGrid, mines: int, undecided: int, budget: Budget) -> int:
    """Apply the rules for one number and for two side by side; return what stays undecided."""
    down, safe = grid.stride, grid.everything ^ mines
    rounds = 0
    while True:
        rounds += 1
        hidden_mines = undecided & mines
        hidden_safe = undecided ^ hidden_mines
        if not hidden_mines or not hidden_safe:
            undecided = 0  # The mine count gives the rest.
            break
        opened = safe ^ hidden_safe
        # `spread`, written out: this loop is where the generator spends its time.
        mine_rows = hidden_mines | hidden_mines << 1 | hidden_mines >> 1
        safe_rows = hidden_safe | hidden_safe << 1 | hidden_safe >> 1
        torn = (mine_rows | mine_rows << down | mine_rows >> down) & (
            safe_rows | safe_rows << down | safe_rows >> down
        )
        plain = opened ^ (opened & torn)
        plain |= plain << 1 | plain >> 1
        decided = (plain | plain << down | plain >> down) & undecided
        if not decided:
            rounds += 2
            decided = undecided & (
                compare_pairs(opened, hidden_mines, hidden_safe, 1, down)
                | compare_pairs(opened, hidden_mines, hidden_safe, down, 1)
            )
            if not decided:
                break
        undecided ^= decided
    budget.spend(rounds * (2 + len(grid.bits) // 600))
    return undecided


def compare_pairs(opened: int, mines: int, safe: int, along: int, across: int) -> int:
    """Return the cells decided by two adjacent numbers, as in 1-1 and 1-2.

    Their difference decides the three cells beyond each, if one end is all mines and the other
    has none.
    """
    mines |= mines << across | mines >> across
    safe |= safe << across | safe >> across
    torn = (safe << along | mines >> 2 * along) & (mines << along | safe >> 2 * along)
    pairs = opened & opened >> along
    pairs ^= pairs & torn
    ends = pairs >> along | pairs << 2 * along
    return ends | ends << across | ends >> across


def _search(grid: BitGrid, mines: int, undecided: int) -> int:
    """Return the undecided cells that the exact solver decides."""
    clues = []
    for bit in bits_of(grid.spread(undecided) & ~(undecided | mines)):
        cells = grid.rings[bit] & undecided
        clues.append((cells, (cells & mines).bit_count()))
    found = deduce(clues, _SEARCH_STEPS)
    if found.safe or found.mines or not found.complete:
        return found.safe | found.mines
    left, totals, room = (mines & undecided).bit_count(), 1, undecided.bit_count()
    for region in found.regions:
        totals = add_totals(totals, region.totals)
        room -= region.cells.bit_count()
    possible = bits_of(totals)
    if all(0 < left - total < room for total in possible) or (not room and len(possible) == 1):
        return 0  # The mine count rules out no layout.
    try:
        layouts, groups = weigh(found, undecided, left, _SEARCH_STEPS)
    except OutOfSteps:
        return 0
    return sum(cells for cells, mined in groups if mined in (0, layouts))


def needs_no_guess(grid: BitGrid, mines: int, first: int, budget: Budget) -> bool:
    """Tell whether logic alone clears the layout, starting from the open cells in ``first``."""
    undecided = grid.everything ^ first
    while undecided := play_cheaply(grid, mines, undecided, budget):
        budget.spend(12 * (grid.spread(undecided) & ~(undecided | mines)).bit_count())
        decided = _search(grid, mines, undecided)
        if not decided:
            return False
        undecided ^= decided
    return True
