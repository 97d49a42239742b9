"""A bot that plays much as a person does: it sees only the field, and it can slip."""

import math
from dataclasses import dataclass
from functools import partial
from random import Random

from games.engine import Board, Cell, Status, analyse
from games.engine.log import Entry, Kind, Playthrough


@dataclass(frozen=True)
class Habits:
    click_ms: float
    slips: float
    """The chance, each time it stops to think, that it opens a cell which it has not proved."""
    marks: bool


def play(board: Board, first: Cell, habits: Habits, rng: Random) -> list[Entry]:
    """Return the moves that follow the opening, up to a win or a loss."""
    state = Playthrough(board, [Entry(Kind.OPEN, *first)])
    field, moves, hand = state.field, list[Entry](), first

    def move(kind: Kind, cell: Cell, thought: float = 0) -> None:
        nonlocal hand
        effort = 0.7 + 0.3 * math.log2(1 + math.dist(hand, cell)) + thought
        at = state.at + round(habits.click_ms * effort * rng.lognormvariate(0, 0.35))
        moves.append(Entry(kind, *cell, at=at, client_ms=at))
        state.apply(moves[-1])
        hand = cell

    while field.status is Status.PLAYING:
        known = analyse(field.view(), board.mine_count)
        unsure = sorted((risk, cell) for cell, risk in known.probability.items() if 0 < risk < 1)
        if unsure and (not known.safe or rng.random() < habits.slips):
            move(Kind.OPEN, (rng.choice(unsure) if known.safe else unsure[0])[1], thought=3)
            continue
        todo, thought = sorted(known.safe | known.mines if habits.marks else known.safe), 0.8
        while field.status is Status.PLAYING and (
            todo := [cell for cell in todo if field.symbol(*cell) == "#"]
        ):
            cell = min(todo, key=partial(math.dist, hand))
            if cell in known.mines:
                move(Kind.BEACON, cell, thought)
            elif habits.marks and (number := _chord_that_opens(state, cell)):
                move(Kind.CHORD, number, thought)
            else:
                move(Kind.OPEN, cell, thought)
            thought = 0
    return moves


def _chord_that_opens(state: Playthrough, cell: Cell) -> Cell | None:
    """Return a number beside the cell that has all its beacons, and more than one cell to open."""
    field, grid = state.field, state.field.board.grid
    for number in grid.around[grid.index(*cell)]:
        around = [field.symbol(*grid.cells[index]) for index in grid.around[number]]
        if field.symbol(*grid.cells[number]) == str(around.count("F")) and around.count("#") > 1:
            return grid.cells[number]
    return None
