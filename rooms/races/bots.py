"""A rival for a lone player. Plain Python, so that it can run in a helper without Django."""

import math
from functools import partial
from random import Random
from typing import NamedTuple

from games.engine import Board, Cell, Game, Status, analyse, choose_hint
from games.engine.log import Entry, Kind


class Pace(NamedTuple):
    name: str
    three_bv_a_second: float


PACES = {
    "gentle": Pace("Gentle", 0.3),
    "steady": Pace("Steady", 0.7),
    "brisk": Pace("Brisk", 1.4),
    "fierce": Pace("Fierce", 2.8),
}


def _solve(board: Board, first: Cell) -> list[Cell]:
    """Clear the board from what a player sees, always taking the nearest proven cell."""
    field, opens, last = Game(board), [], first
    field.open(*first)
    while field.status is Status.PLAYING:
        view = field.view()
        safe = set(analyse(view, board.mine_count).safe) or {choose_hint(board, view).cell}
        while safe:
            last = min(sorted(safe), key=partial(math.dist, last))
            safe -= {last, *((x, y) for x, y, _ in field.open(*last))}
            opens.append(last)
    return opens


def plan_game(board: Board, first: Cell, pace: str, rng: Random | None = None) -> list[Entry]:
    """Return the moves that follow the opening, in an uneven rhythm that averages the pace."""
    rng = rng or Random()
    opens = _solve(board, first)
    waits = [rng.lognormvariate(0, 0.7) for _ in opens]
    scale = 1000 * board.three_bv / PACES[pace].three_bv_a_second / sum(waits)
    plan, at = [], 0.0
    for cell, wait in zip(opens, waits, strict=True):
        at += wait * scale
        plan.append(Entry(Kind.OPEN, *cell, at=round(at)))
    return plan
