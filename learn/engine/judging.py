"""What the solver says of an answer to a puzzle."""

from games.engine import Cell, Proof

from .position import Puzzle


def judge(puzzle: Puzzle, cell: Cell | None) -> Proof | frozenset[Cell]:
    """Prove a closed cell safe, or else give the mines of a layout that has one there.

    With no cell, give the puzzle's simplest proof.
    """
    layout = None if cell is None else puzzle.counterexample(cell)
    return puzzle.proof(cell) if layout is None else layout
