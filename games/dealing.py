"""Laying mines, away from the event loop."""

from core.broadcast import Message
from core.offload import pools
from core.refusals import Refusal, integer_field
from games import engine
from games.engine import LEVELS, Board, Cell, Level
from games.models import Style

_HARD = LEVELS["hard"]


def is_beyond_hard(width: int, height: int, mines: int) -> bool:
    """Say whether a board is larger or denser than Hard, and so may take the solver seconds."""
    cells, hard_cells = width * height, _HARD.width * _HARD.height
    return cells > hard_cells or mines * hard_cells > _HARD.mines * cells


def pool_for(width: int, height: int, mines: int) -> pools.Pool:
    return pools.large_boards if is_beyond_hard(width, height, mines) else pools.boards


def centre(width: int, height: int) -> Cell:
    return width // 2, height // 2


def common_board(level: Level) -> Board:
    """Lay a no-guess board for several players: it opens at its centre, and has the least 3BV."""
    return pools.boards.run_blocking(
        engine.no_guess_board,
        level.width,
        level.height,
        level.mines,
        first=centre(level.width, level.height),
        least_three_bv=level.least_three_bv,
    )


def cell_field(message: Message, width: int, height: int) -> Cell:
    return integer_field(message, "x", 0, width - 1), integer_field(message, "y", 0, height - 1)


async def lay_mines(width: int, height: int, mines: int, *, style: str, first: Cell) -> Board:
    if style == Style.CLASSIC:
        return engine.classic_board(width, height, mines, first=first)
    try:
        return await pool_for(width, height, mines).run(
            engine.no_guess_board, width, height, mines, first=first
        )
    except engine.TooDense as error:
        raise Refusal("too_dense", str(error), mines=error.suggested_mines) from None
