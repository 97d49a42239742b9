"""A proof taken apart into steps that each make one deduction."""

from dataclasses import dataclass

from .grid import Cell


@dataclass(frozen=True, slots=True)
class ProofStep:
    """One deduction, from ``numbers`` and from what the earlier steps made certain."""

    numbers: frozenset[Cell]
    mines: frozenset[Cell]
    safe: frozenset[Cell]
    text: str
    shared: frozenset[Cell] = frozenset()
    """The cells that the sentence calls shaded."""
    needs: tuple[tuple[int, int, int], ...] = ()
    """``(x, y, mines)`` for each of ``numbers``: what it still needs before this step."""
    uses_mine_count: bool = False
