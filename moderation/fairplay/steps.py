"""A log as the way of a hand over the board."""

from collections.abc import Sequence
from itertools import pairwise
from math import dist
from typing import NamedTuple

from games.engine import Board
from games.engine.log import CLICKS, Entry, Playthrough


class Step(NamedTuple):
    """From one move that changed the field to the next."""

    cells: float
    server_ms: int
    browser_ms: int | None


def steps_of(board: Board, entries: Sequence[Entry]) -> list[Step]:
    """Leave out clicks that changed nothing, and steps across a pause, which time no hand."""
    play = Playthrough(board)
    stretches: list[list[Entry]] = [[]]
    for entry in entries:
        changed = play.apply(entry)
        if entry.kind not in CLICKS:
            stretches.append([])
        elif changed:
            stretches[-1].append(entry)
    return [_step(*pair) for stretch in stretches for pair in pairwise(stretch)]


def _step(before: Entry, after: Entry) -> Step:
    browser_ms = None
    # Each tab has a clock of its own, and a reload sets it back.
    if before.client_ms is not None and after.client_ms is not None and before.tab == after.tab:
        browser_ms = after.client_ms - before.client_ms
    return Step(
        dist((before.x, before.y), (after.x, after.y)),
        after.at - before.at,
        browser_ms if browser_ms is not None and browser_ms >= 0 else None,
    )
