"""The simplest proof that a cell is safe."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from .bits import bits_of
from .clues import Position
from .grid import Cell, grid_of
from .necessity import Prover
from .patterns import describe, technique_of
from .solver import SOLVER_STEPS, analyse_position, deduce
from .steps import ProofStep, steps_of_proof
from .techniques import Technique


@dataclass(frozen=True, slots=True)
class Proof:
    """Why ``cell`` is safe: ``numbers`` show it, with the mine count if that is needed.

    ``mines`` are the cells that those numbers force. Dropping any one number breaks the proof,
    unless the search ran past its bound and ``minimal`` is false. ``steps`` explain it, and
    ``text`` sums it up.
    """

    cell: Cell
    numbers: frozenset[Cell]
    mines: frozenset[Cell]
    uses_mine_count: bool
    pattern: str | None
    text: str
    minimal: bool = True
    steps: tuple[ProofStep, ...] = ()
    technique: Technique = Technique.CHAIN


class Study:
    """A view, analysed once, from which any of its safe cells can be proven."""

    def __init__(
        self, view: str, mines: int, steps: int = SOLVER_STEPS, *, trust_beacons: bool = False
    ) -> None:
        """With ``trust_beacons`` they are given as mines, as in a puzzle, and need no proof."""
        self.position = Position.from_view(view, mines, trust_beacons=trust_beacons)
        self._steps = steps
        self._found = deduce(self.position.clues.values(), steps)
        self.analysis = analyse_position(self.position, self._found, steps)

    def simplest(self, cells: Iterable[Cell]) -> Proof | None:
        """Prove one of these cells safe: without the mine count if possible, by fewest numbers."""
        position, found = self.position, self._found
        safe = position.grid.mask(self.analysis.safe.intersection(cells))
        if not safe:
            return None
        with_count = not safe & found.safe
        targets = bits_of(safe if with_count else safe & found.safe)[::-1]
        example = found.mines
        for region in found.regions:
            example |= region.example()
        prover = Prover(position, example, self._steps)
        (target, numbers), minimal = prover.shortest(targets, with_count=with_count)
        mines = self._forced_by(numbers, with_count=with_count)
        proof = worded(position, target, numbers, mines, with_count=with_count)
        return replace(proof, minimal=minimal)

    def _forced_by(self, numbers: frozenset[int], *, with_count: bool) -> frozenset[Cell]:
        part = replace(self.position, clues={bit: self.position.clues[bit] for bit in numbers})
        found = deduce(part.clues.values(), self._steps)
        if with_count:
            return analyse_position(part, found, self._steps).mines
        return part.grid.cells(found.mines)


def worded(
    position: Position,
    target: int,
    numbers: frozenset[int],
    mines: frozenset[Cell],
    *,
    with_count: bool,
    with_steps: bool = True,
) -> Proof:
    """Give a proof its pattern, its summary and its steps. The target and numbers are bits."""
    pattern, text = describe(position, target, numbers, with_count=with_count)
    steps = steps_of_proof(position, target, numbers, with_count=with_count) if with_steps else ()
    return Proof(
        cell=position.grid.cell_at[target],
        numbers=frozenset(position.grid.cell_at[bit] for bit in numbers),
        mines=mines,
        uses_mine_count=with_count,
        pattern=pattern,
        # The summary knows nothing of given mines, and would misname the numbers beside them.
        text=" ".join(step.text for step in steps) if position.given else text,
        steps=steps,
        technique=technique_of(position, target, numbers, pattern),
    )


def prove(
    view: str, mines: int, cell: Cell | None = None, *, steps: int = SOLVER_STEPS
) -> Proof | None:
    """Return the simplest deduction of a safe cell, or of the given one; None if there is none."""
    study = Study(view, mines, steps)
    if cell is None:
        return study.simplest(study.analysis.safe)
    grid_of(study.position.grid.width, study.position.grid.height).index(*cell)
    return study.simplest([cell])
