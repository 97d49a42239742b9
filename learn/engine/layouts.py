"""A layout that fits a position and has a mine in a given cell: why an answer was wrong."""

from games.engine.bits import bits_of
from games.engine.budget import Budget
from games.engine.clues import Clue, Contradiction, Position, cells_of, settle, split
from games.engine.region import Region, add_totals
from games.engine.solver import SOLVER_STEPS


def layout_with_mine(position: Position, cell: int, like: int) -> int | None:
    """Lay every mine, the given ones too, with one in ``cell``; None if that cannot be done.

    Each cell in turn is made as it is in the layout ``like``, unless nothing would then fit.
    """
    if not cell & (position.closed | position.given):
        return None
    totals: dict[tuple[Clue, ...], int] = {}
    safe, mines = 0, cell & position.closed
    if not _fits(position, safe, mines, totals):
        return None
    while True:
        safe, mines, rest = settle(position.clues.values(), safe, mines)
        if not rest:
            break
        choice = rest[0][0] & -rest[0][0]
        liked, other = (safe, mines | choice), (safe | choice, mines)
        if not choice & like:
            liked, other = other, liked
        safe, mines = liked if _fits(position, *liked, totals) else other
    inland = position.closed & ~(safe | mines)
    spare = bits_of(inland & like) + bits_of(inland & ~like)
    left = position.mines - mines.bit_count()
    return position.given | mines | sum(1 << bit for bit in spare[:left])


def _fits(position: Position, safe: int, mines: int, known: dict[tuple[Clue, ...], int]) -> bool:
    try:
        safe, mines, rest = settle(position.clues.values(), safe, mines)
        totals = 1 << mines.bit_count()
        for members in map(tuple, split(rest)):
            if members not in known:
                known[members] = Region(list(members), Budget(SOLVER_STEPS)).totals
            totals = add_totals(totals, known[members])
    except Contradiction:
        return False
    room = (position.closed & ~(safe | mines | cells_of(rest))).bit_count()
    return any(0 <= position.mines - total <= room for total in bits_of(totals))
