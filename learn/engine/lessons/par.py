"""The fewest clicks that clear a position whose mines are known."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from games.engine import Cell
from games.engine.bits import bits_of
from learn.engine.playing import Field

MOST_CLICKS = 6


class Action(NamedTuple):
    """An open, or a chord with the beacons that it still lacks."""

    cell: Cell
    is_chord: bool = False
    beacons: frozenset[Cell] = frozenset()


@dataclass(frozen=True)
class Way:
    actions: tuple[Action, ...]
    clicks: int
    beacons: int
    digs_an_opening: bool


_State = tuple[int, int, bool]
"""The safe cells that are closed, the beacons, and whether a 0 was opened by its own click."""


def best_ways(field: Field) -> list[Way]:
    """List the shortest ways, one for each set of beacons; none if they pass `MOST_CLICKS`.

    Every way is tried, cheapest first, so the count is exact.
    """
    start: _State = (field.undecided & ~field.mines, field.mines & ~field.undecided, False)
    reveals = {bit: _revealed(field, bit) for bit in bits_of(start[0])}
    chords = [
        (bit, field.grid.rings[bit] & field.mines, reach)
        for bit in bits_of(field.grid.spread(start[0] | field.mines) & ~field.mines)
        if field.grid.rings[bit] & field.mines
        and (reach := _union(reveals, field.grid.rings[bit] & start[0]))
    ]

    def following(state: _State) -> Iterator[tuple[int, _State, tuple[int, bool, int]]]:
        closed, beacons, dug = state
        for bit, reach in reveals.items():
            if closed >> bit & 1:
                is_zero = not field.grid.rings[bit] & field.mines
                yield 1, (closed & ~reach, beacons, dug or is_zero), (bit, False, 0)
        for bit, mines, reach in chords:
            if closed & reach and not closed >> bit & 1:
                lacking = mines & ~beacons
                after = (closed & ~reach, beacons | mines, dug)
                yield 1 + lacking.bit_count(), after, (bit, True, lacking)

    by_clicks: list[dict[_State, tuple[tuple[int, bool, int], ...]]] = [
        {} for _ in range(MOST_CLICKS + 1)
    ]
    by_clicks[0][start] = ()
    seen = set()
    for clicks, states in enumerate(by_clicks):
        if done := [state for state in states if not state[0]]:
            grid = field.grid
            return [
                Way(
                    tuple(Action(grid.cell_at[b], c, grid.cells(m)) for b, c, m in states[state]),
                    clicks,
                    (state[1] & ~start[1]).bit_count(),
                    state[2],
                )
                for state in done
            ]
        for state, path in states.items():
            if state not in seen and clicks < MOST_CLICKS:
                seen.add(state)
                for cost, after, action in following(state):
                    if clicks + cost <= MOST_CLICKS:
                        by_clicks[clicks + cost].setdefault(after, (*path, action))
    return []


def _revealed(field: Field, bit: int) -> int:
    """Give what opening a cell shows, with the cascade from a 0."""
    grid = field.grid
    zeros = field.undecided & ~grid.spread(field.mines)
    shown = 1 << bit
    while (more := shown | grid.spread(shown & zeros)) != shown:
        shown = more
    return shown


def _union(reveals: dict[int, int], cells: int) -> int:
    shown = 0
    for bit in bits_of(cells):
        shown |= reveals[bit]
    return shown
