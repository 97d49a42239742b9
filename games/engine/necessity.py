"""The fewest numbers that prove a cell safe.

Numbers prove a cell safe when no layout fits both them and a mine in that cell.
"""

from contextlib import suppress
from itertools import combinations
from math import comb

from .bits import bits_of
from .budget import Budget, OutOfSteps
from .clues import Clue, Contradiction, Position, cells_of, settle, split
from .region import Region, add_totals

Witnesses = tuple[int, frozenset[int]]
"""A safe cell and the numbers that prove it, all as bits."""

_TARGETS_TRIED = 4
_SUBSETS_TRIED = 1_000


class Prover:
    """Searches one position for proofs."""

    def __init__(self, position: Position, example: int, steps: int) -> None:
        """``example`` is a layout that fits the numbers; it only steers the search."""
        self.position = position
        self.example = example
        self.steps = steps
        self._totals: dict[tuple[Clue, ...], int] = {}
        # Two numbers that give the same clue are never both needed.
        by_clue = {clue: bit for bit, clue in reversed(position.clues.items())}
        self.numbers = frozenset(by_clue.values())
        self._number_mask = sum(1 << bit for bit in self.numbers)

    def shortest(self, targets: list[int], *, with_count: bool) -> tuple[Witnesses, bool]:
        """Prove one of the targets, and tell whether each number was shown to be needed."""
        fewest = None if with_count else self._fewest(targets)
        if fewest is None:
            return self._pared(targets, with_count)
        # In a position too tangled to sweep, the example is no real layout and may mislead.
        return self._pare(fewest, with_count, Budget(self.steps))

    def _fewest(self, targets: list[int]) -> Witnesses | None:
        """Find the smallest proof of any target without the mine count; None if out of steps.

        While some numbers still allow a mine in the target, a layout shows it, and every proof
        that extends them must add a number which that layout breaks. The layout is kept close to
        a real one, so it breaks few. Growing all such sets a number at a time finds a smallest.
        """
        budget = Budget(self.steps)
        level: list[Witnesses] = [(target, frozenset()) for target in targets]
        with suppress(OutOfSteps):
            while level:
                proofs = []
                grown: dict[Witnesses, None] = {}
                for target, numbers in level:
                    layout = self._counterexample(self._clues(numbers), 0, 1 << target, budget)
                    if layout is None:
                        proofs.append((target, numbers))
                    elif not proofs:
                        for broken in self._broken_by(layout, budget):
                            grown[target, numbers | {broken}] = None
                if proofs:
                    return min(proofs, key=self._effort)
                level = list(grown)
        return None

    def _pared(self, targets: list[int], with_count: bool) -> tuple[Witnesses, bool]:
        """Start from all the numbers, for a proof that uses the count or is too long to grow."""
        budget = Budget(self.steps * 3)
        rings = self.position.grid.rings
        # Cells that touch the same numbers have the same proofs.
        unlike = list({rings[t] & self._number_mask: t for t in reversed(targets)}.values())[::-1]
        results = [
            self._pare((target, self.numbers), with_count, budget)
            for target in unlike[:_TARGETS_TRIED]
            if budget.left > 0
        ]
        best, minimal = min(results, key=lambda result: (not result[1], self._effort(result[0])))
        if with_count:
            with suppress(OutOfSteps):
                for size in range(len(best[1])):
                    if comb(len(self.numbers), size) * len(unlike) > _SUBSETS_TRIED:
                        break
                    for numbers in map(frozenset, combinations(sorted(self.numbers), size)):
                        for target in unlike:
                            if self._proves(target, numbers, with_count, budget):
                                return (target, numbers), True
        return best, minimal

    def _pare(self, proof: Witnesses, with_count: bool, budget: Budget) -> tuple[Witnesses, bool]:
        """Drop the numbers that a proof can do without, many at a time where that works."""
        target, kept = proof
        cell_at, clues = self.position.grid.cell_at, self.position.clues
        x, y = cell_at[target]

        def worth(bit: int) -> tuple[int, int]:
            # High numbers account for many mines at once; otherwise near ones read best.
            distance = (cell_at[bit][0] - x) ** 2 + (cell_at[bit][1] - y) ** 2
            return clues[bit][1] if with_count else 0, -distance

        minimal = True
        batches = [sorted(kept, key=worth)]
        while batches:
            batch = batches.pop()
            allowance = max(min(budget.left, self.steps // 10), 0)
            attempt = Budget(allowance)
            try:
                needless = self._proves(target, kept.difference(batch), with_count, attempt)
            except OutOfSteps:
                needless = False
                minimal = minimal and len(batch) > 1
            budget.left -= allowance - attempt.left
            if needless:
                kept = kept.difference(batch)
            elif len(batch) > 1:
                batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        return (target, kept), minimal

    def _proves(
        self, target: int, numbers: frozenset[int], with_count: bool, budget: Budget
    ) -> bool:
        budget.spend(10 + 2 * len(numbers))
        try:
            safe, mines, rest = settle(self._clues(numbers), 0, 1 << target)
            totals = 1 << mines.bit_count()
            for members in split(rest):
                key = tuple(members)
                if key not in self._totals:
                    self._totals[key] = Region(members, budget).totals
                totals = add_totals(totals, self._totals[key])
        except Contradiction:
            return True
        if not with_count:
            return False
        room = (self.position.closed & ~(safe | mines | cells_of(rest))).bit_count()
        return not any(0 <= self.position.mines - total <= room for total in bits_of(totals))

    def _counterexample(
        self, clues: list[Clue], safe: int, mines: int, budget: Budget
    ) -> int | None:
        """Find a layout that fits the clues and these cells, and otherwise follows the example."""
        choices = [(clues, safe, mines)]
        while choices:
            clues, safe, mines = choices.pop()
            budget.spend(3 + len(clues))
            try:
                safe, mines, clues = settle(clues, safe, mines)
            except Contradiction:
                continue
            unmet = next((c for c, need in clues if (c & self.example).bit_count() != need), 0)
            if not unmet:
                return mines | self.example & ~safe
            cell = unmet & -unmet
            options = [(clues, safe, mines | cell), (clues, safe | cell, mines)]
            choices += reversed(options) if cell & self.example else options
        return None

    def _broken_by(self, layout: int, budget: Budget) -> list[int]:
        clues, changed = self.position.clues, layout ^ self.example
        near = bits_of(self.position.grid.spread(changed) & self._number_mask)
        budget.spend(2 * len(near))
        return [bit for bit in near if (clues[bit][0] & layout).bit_count() != clues[bit][1]]

    def _clues(self, numbers: frozenset[int]) -> list[Clue]:
        return [self.position.clues[bit] for bit in numbers]

    def _effort(self, proof: Witnesses) -> tuple[int, int, int, int]:
        """Order proofs by how hard they are to follow: few numbers, plain counting, low numbers."""
        target, numbers = proof
        clues = self._clues(numbers)
        by_counting = settle(clues)[0] >> target & 1
        return len(numbers), -by_counting, sum(need for _, need in clues), target
