"""Classic boards: every allowed layout is equally likely."""

from random import Random, SystemRandom

from .board import Board
from .grid import Cell, grid_of
from .levels import check_size


def classic_board(
    width: int, height: int, mines: int, first: Cell, rng: Random | None = None
) -> Board:
    """Lay mines anywhere but on the first click and its neighbours."""
    check_size(width, height, mines)
    grid = grid_of(width, height)
    start = grid.index(*first)
    clear = {start, *grid.around[start]}
    allowed = [cell for index, cell in enumerate(grid.cells) if index not in clear]
    return Board(width, height, (rng or SystemRandom()).sample(allowed, mines))
