"""A proof taken apart into steps that each make one deduction."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from . import step_text
from .bounds import COUNTER, Bound, next_certainty
from .budget import Budget
from .clues import Clue, Position, cells_of, reduced
from .grid import Cell

SEARCH_STEPS = 60_000


@dataclass(frozen=True, slots=True)
class ProofStep:
    """One deduction, from ``numbers`` and from what the earlier steps made certain.

    A step that makes nothing certain only bounds the mines in its shaded cells, for a later one.
    """

    numbers: frozenset[Cell]
    mines: frozenset[Cell]
    safe: frozenset[Cell]
    text: str
    shared: frozenset[Cell] = frozenset()
    """The cells that the sentence calls shaded."""
    needs: tuple[tuple[int, int, int], ...] = ()
    """``(x, y, mines)`` for each number that the sentence names: what it still needs."""
    uses_mine_count: bool = False


def steps_of_proof(
    position: Position, target: int, numbers: frozenset[int], *, with_count: bool
) -> tuple[ProofStep, ...]:
    """Explain how these numbers prove the target safe. All three are given as bits."""
    writer, steps = _Writer(position), []
    # A player counts from the mines that they have marked, whichever numbers would be fewest.
    if with_count and (plain := writer.plain_mines()):
        steps.append(plain)
    wanted = [*sorted(numbers), COUNTER] if with_count else sorted(numbers)
    found, is_proven = _certainties(writer, wanted, 1 << target)
    for bound in found:
        steps += writer.conclusion(bound)
    if not is_proven:
        steps.append(writer.no_layout(wanted, 1 << target))
    return tuple(steps)


def _certainties(writer: "_Writer", numbers: list[int], target: int) -> tuple[list[Bound], bool]:
    """Reason until the target is safe, and tell whether it got there."""
    clues, budget = writer.clues(numbers), Budget(SEARCH_STEPS)
    found = []
    while bound := next_certainty(clues, target, budget):
        found.append(bound)
        if bound.cells & target:
            return _needed_by_last(found, writer.clues(numbers)), True
        mines = bound.cells if bound.at_least else 0
        rest = {number: reduced(clue, bound.cells, mines) for number, clue in clues.items()}
        clues = {number: clue for number, clue in rest.items() if clue[0]}
    return found, False


def _needed_by_last(found: list[Bound], clues: dict[int, Clue]) -> list[Bound]:
    kept, read = [], found[-1].cells
    for bound in reversed(found):
        if bound.cells & read:
            kept.append(bound)
            read |= cells_of(clues[number] for number in bound.numbers)
    return kept[::-1]


class _Writer:
    """Turns deductions into steps, and remembers what they have made certain."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._known = self._mines = 0
        self._met: set[int] = set()

    def clues(self, numbers: Iterable[int]) -> dict[int, Clue]:
        return {number: clue for number in numbers if (clue := self._clue(number))[0]}

    def plain_mines(self) -> ProofStep | None:
        clues = self._position.clues
        full = [number for number, (cells, need) in clues.items() if cells.bit_count() == need]
        lit, mines = [], 0
        for number in sorted(full, key=lambda number: -clues[number][1]):
            if clues[number][0] & ~mines:
                lit.append(number)
                mines |= clues[number][0]
        if len(lit) > 1:
            return self._step(step_text.plain_mines(mines.bit_count()), lit, mines=mines)
        if lit:
            text = step_text.one_number_mines(self._number(lit[0], lit))
            return self._step(text, lit, named=lit, mines=mines)
        return None

    def conclusion(self, bound: Bound) -> Iterator[ProofStep]:
        cells, lit = self._clue(bound.number)[0], bound.numbers
        named = [bound.number]
        if self._is_pair(bound):
            named.append(bound.reasons[0].number)
            yield from self._known_mines_off(sorted(named))
        elif bound.reasons:
            for reason in bound.reasons:
                yield from self._reason(reason, cells)
            yield from self._known_mines_off(named)
        mines = bound.cells if bound.at_least else 0
        yield self._step(
            self._concluding_text(bound),
            lit,
            named=named,
            shared=cells ^ bound.cells,
            mines=mines,
            safe=bound.cells ^ mines,
        )

    def no_layout(self, numbers: list[int], target: int) -> ProofStep:
        """End a proof that takes trying layouts one by one."""
        clues = self.clues(numbers)
        left = clues[COUNTER][1] if COUNTER in clues else None
        return self._step(step_text.no_layout(left), clues, named=clues, safe=target)

    def _is_pair(self, bound: Bound) -> bool:
        """Whether one sentence says it all. It does not if the other number has cells to spare."""
        if bound.number == COUNTER or len(bound.reasons) != 1:
            return False
        [other] = bound.reasons
        return not other.reasons and other.within(self._clue(bound.number)[0]) == other.mines

    def _concluding_text(self, bound: Bound) -> str:
        count, need = bound.cells.bit_count(), self._clue(bound.number)[1]
        if bound.number == COUNTER:
            return (step_text.count_mines if bound.at_least else step_text.count_safe)(need, count)
        number = self._number(bound.number, bound.numbers)
        if self._is_pair(bound):
            giver = self._number(bound.reasons[0].number, bound.numbers)
            say = step_text.pair_mines if bound.at_least else step_text.pair_safe
            return say(giver, number, count)
        if bound.reasons and bound.at_least:
            return step_text.chain_mines(number, need - count, count)
        if bound.reasons:
            return step_text.chain_safe(number, count)
        if bound.at_least:
            return step_text.one_number_mines(number)
        return step_text.one_number_safe(number, count)

    def _reason(self, bound: Bound, cells: int) -> Iterator[ProofStep]:
        """Say what a bound, and those behind it, put in these cells of the next number."""
        lit = [bound.number]
        for reason in bound.reasons:
            yield from self._reason(reason, self._clue(bound.number)[0])
        if bound.reasons or not bound.at_least or bound.cells & ~cells:
            yield from self._known_mines_off(lit)
        number, mines = self._number(bound.number, lit), bound.within(cells)
        if bound.at_least:
            before, elsewhere = number.need - bound.mines, bound.mines - mines
            text = step_text.at_least(number, mines, before=before, elsewhere=elsewhere)
        else:
            text = step_text.at_most(number, mines)
        yield self._step(text, lit, named=lit, shared=bound.cells & cells)

    def _known_mines_off(self, numbers: list[int]) -> Iterator[ProofStep]:
        new = [number for number in numbers if number != COUNTER and number not in self._met]
        lit = [number for number in new if self._clue(number)[1] < self._position.digit(number)]
        if lit:
            text = step_text.known_mines_off([self._number(number, lit) for number in lit])
            yield self._step(text, lit, named=lit)

    def _clue(self, number: int) -> Clue:
        position = self._position
        whole = (position.closed, position.mines) if number == COUNTER else position.clues[number]
        return reduced(whole, self._known, self._mines)

    def _number(self, number: int, lit: Iterable[int]) -> step_text.Number:
        cell_at, digit = self._position.grid.cell_at, self._position.digit
        others = (other for other in lit if other not in (number, COUNTER))
        alike = [cell_at[other] for other in others if digit(other) == digit(number)]
        name = step_text.name_of(cell_at[number], digit(number), alike)
        return step_text.Number(name, digit(number), self._clue(number)[1])

    def _step(
        self,
        text: str,
        lit: Iterable[int],
        *,
        named: Iterable[int] = (),
        shared: int = 0,
        mines: int = 0,
        safe: int = 0,
    ) -> ProofStep:
        grid, numbers, with_needs = self._position.grid, set(lit), sorted(set(named) - {COUNTER})
        step = ProofStep(
            numbers=frozenset(grid.cell_at[number] for number in numbers - {COUNTER}),
            mines=grid.cells(mines),
            safe=grid.cells(safe),
            text=text,
            shared=grid.cells(shared),
            needs=tuple((*grid.cell_at[number], self._clue(number)[1]) for number in with_needs),
            uses_mine_count=COUNTER in numbers,
        )
        self._met.update(with_needs)
        self._known |= mines | safe
        self._mines |= mines
        return step
