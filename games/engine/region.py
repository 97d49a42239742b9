"""Every layout of one region, held as a graph instead of a list.

Cells that touch the same numbers are interchangeable, so they form a group. A sweep takes the
groups one by one and chooses how many mines each holds. Its state is what each number still
needs, and choices that lead to the same state merge. Only the numbers that the sweep is passing
tell states apart, so a long, thin frontier stays cheap however many layouts it has.
"""

from collections.abc import Iterator
from math import comb

from .bits import bits_of
from .budget import Budget
from .clues import Clue, Contradiction, clues_by_cell

Tally = dict[int, int]
"""A weight for each number of mines."""

_Choice = tuple[int, int, int]
"""A state, the mines given to the next group, and the state that results."""

_NEED_BITS = 4
_NEED_MASK = (1 << _NEED_BITS) - 1


def _groups_in_order(clues: list[Clue]) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yield each group's cells and clues, finishing started clues early to keep states few."""
    groups: dict[tuple[int, ...], int] = {}
    for bit, places in clues_by_cell(clues).items():
        key = tuple(places)
        groups[key] = groups.get(key, 0) | 1 << bit
    waiting: list[list[tuple[int, ...]]] = [[] for _ in clues]
    for key in groups:
        for place in key:
            waiting[place].append(key)
    started = {0: len(waiting[0])}
    while started:
        key = waiting[min(started, key=started.__getitem__)][0]
        yield groups[key], key
        for place in key:
            left = waiting[place]
            left.remove(key)
            if left:
                started[place] = len(left)
            else:
                started.pop(place, None)


class Region:
    """The layouts that fit a connected set of clues."""

    __slots__ = ("_counts", "_layers", "_start", "cells", "totals")

    def __init__(self, clues: list[Clue], budget: Budget) -> None:
        self.cells = 0
        self._start = sum(need << place * _NEED_BITS for place, (_, need) in enumerate(clues))
        self._layers: list[tuple[int, list[_Choice]]] = []
        self._counts: list[dict[int, Tally]] = []
        room = [cells.bit_count() for cells, _ in clues]
        states = {self._start: 1}
        for cells, places in _groups_in_order(clues):
            budget.spend(8 + len(states) * (2 + len(clues) // 200))
            size = cells.bit_count()
            one_mine = 0
            limits = []
            for place in places:
                room[place] -= size
                one_mine |= 1 << place * _NEED_BITS
                limits.append((place * _NEED_BITS, room[place]))
            choices = []
            reached: dict[int, int] = {}
            for state, totals in states.items():
                least, most = 0, size
                for shift, room_left in limits:
                    need = state >> shift & _NEED_MASK
                    if need < most:
                        most = need
                    if need - room_left > least:
                        least = need - room_left
                for mines in range(least, most + 1):
                    after = state - mines * one_mine
                    choices.append((state, mines, after))
                    reached[after] = reached.get(after, 0) | totals << mines
            if not reached:
                raise Contradiction
            self._layers.append((cells, choices))
            self.cells |= cells
            states = reached
        self.totals: int = states[0]
        """Bit ``k`` is set if some layout has ``k`` mines."""

    def certain(self) -> tuple[int, int]:
        """Return the cells that are safe in every layout, and those that are mines in all.

        This walks back from the end, and drops the choices that lead nowhere.
        """
        safe = mines = 0
        alive = {0}
        for cells, choices in reversed(self._layers):
            choices[:] = [choice for choice in choices if choice[2] in alive]
            alive = {choice[0] for choice in choices}
            held = choices[0][1]
            if held in (0, cells.bit_count()) and all(choice[1] == held for choice in choices):
                if held:
                    mines |= cells
                else:
                    safe |= cells
        return safe, mines

    def example(self) -> int:
        """Return the mines of one layout."""
        layout = state = 0
        for cells, choices in reversed(self._layers):
            state, mines, _ = next(choice for choice in choices if choice[2] == state)
            layout |= sum(1 << bit for bit in bits_of(cells)[:mines])
        return layout

    def count(self, budget: Budget) -> Tally:
        """Count the layouts with each number of mines."""
        counts = {self._start: {0: 1}}
        self._counts = []
        for cells, choices in self._layers:
            self._counts.append(counts)
            # This pays for the way back, in `weigh`, too.
            budget.spend(sum(2 + len(counts[state]) for state, _, _ in choices))
            size = cells.bit_count()
            reached: dict[int, Tally] = {}
            for state, mines, after in choices:
                ways = comb(size, mines)
                tally = reached.setdefault(after, {})
                for total, layouts in counts[state].items():
                    total += mines
                    tally[total] = tally.get(total, 0) + layouts * ways
            counts = reached
        return counts[0]

    def weigh(self, outside: Tally) -> Iterator[tuple[int, int]]:
        """Yield each group, and in how many layouts of the whole field one of its cells is a mine.

        ``outside`` gives, for each total of this region, the ways to lay the rest of the field.
        Call ``certain`` and ``count`` first.
        """
        ahead = {0: outside}
        for (cells, choices), counts in zip(self._layers[::-1], self._counts[::-1], strict=True):
            size = cells.bit_count()
            mined = 0
            behind: dict[int, Tally] = {}
            for state, mines, after in choices:
                ways, onward = comb(size, mines), ahead[after]
                tally = behind.setdefault(state, {})
                for total, layouts in counts[state].items():
                    endings = ways * onward[total + mines]
                    tally[total] = tally.get(total, 0) + endings
                    if mines:
                        mined += mines * layouts * endings
            yield cells, mined // size
            ahead = behind


def multiply_tallies(first: Tally, second: Tally, budget: Budget) -> Tally:
    """Count the layouts of two regions together."""
    budget.spend(2 * len(first) * len(second))
    merged: Tally = {}
    for so_far, layouts in first.items():
        for total, ways in second.items():
            merged[so_far + total] = merged.get(so_far + total, 0) + layouts * ways
    return merged


def add_totals(first: int, second: int) -> int:
    """Given two sets of mine totals as bits, return every sum of one from each."""
    sums = 0
    for total in bits_of(second):
        sums |= first << total
    return sums
