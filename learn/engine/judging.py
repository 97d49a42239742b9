"""What the pages ask of the solver about a puzzle, each in one call to a pool."""

from games.engine import Cell, Proof, Technique

from .making import make_puzzle
from .position import Puzzle


def judge(puzzle: Puzzle, cell: Cell | None) -> Proof | frozenset[Cell]:
    """Prove a closed cell safe, or else give the mines of a layout that has one there.

    With no cell, give the puzzle's simplest proof.
    """
    layout = None if cell is None else puzzle.counterexample(cell)
    return puzzle.proof(cell) if layout is None else layout


def make_measured(technique: Technique) -> tuple[Puzzle, Technique, int]:
    """Make a puzzle, and give its technique and size too, which pickling would forget."""
    puzzle = make_puzzle(technique)
    return puzzle, puzzle.technique, puzzle.size
