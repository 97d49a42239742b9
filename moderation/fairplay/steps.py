"""A log as the way of a hand over the board."""

from collections.abc import Sequence
from math import dist
from typing import NamedTuple

from games.engine import Board, Game
from games.engine.log import CLICKS, Entry, Kind, Playthrough


class Step(NamedTuple):
    """From one move that changed the field to the next."""

    cells: float
    server_ms: int
    browser_ms: int | None
    blind: bool = False
    """Whether it ends in an open that no number touched."""


def steps_of(board: Board, entries: Sequence[Entry]) -> list[Step]:
    """Leave out clicks that changed nothing, and steps across a pause, which time no hand."""
    play = Playthrough(board)
    steps: list[Step] = []
    last: Entry | None = None
    for entry in entries:
        blind = entry.kind is Kind.OPEN and not _touches_a_number(play.field, entry.x, entry.y)
        changed = play.apply(entry)
        if entry.kind not in CLICKS:
            last = None
        elif changed:
            if last:
                steps.append(_step(last, entry, blind=blind))
            last = entry
    return steps


def _touches_a_number(field: Game, x: int, y: int) -> bool:
    grid = field.board.grid
    return any(field.symbol(*grid.cells[i]).isdigit() for i in grid.around[grid.index(x, y)])


def _step(before: Entry, after: Entry, *, blind: bool) -> Step:
    browser_ms = None
    # Each tab has a clock of its own, and a reload sets it back.
    if before.client_ms is not None and after.client_ms is not None and before.tab == after.tab:
        browser_ms = after.client_ms - before.client_ms
    return Step(
        dist((before.x, before.y), (after.x, after.y)),
        after.at - before.at,
        browser_ms if browser_ms is not None and browser_ms >= 0 else None,
        blind,
    )
