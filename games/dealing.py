"""Laying mines, away from the event loop."""

from core import workshop
from core.broadcast import Message
from core.refusals import Refusal, integer_field
from games import engine
from games.engine import LEVELS, Board, Cell
from games.models import Style

_HARD = LEVELS["hard"]


def workshop_for(width: int, height: int, mines: int) -> workshop.Workshop:
    """Send boards that are larger or denser than Hard where they hold up no ordinary game."""
    cells, hard_cells = width * height, _HARD.width * _HARD.height
    ordinary = cells <= hard_cells and mines * hard_cells <= _HARD.mines * cells
    return workshop.quick if ordinary else workshop.slow


def centre(width: int, height: int) -> Cell:
    return width // 2, height // 2


def cell_field(message: Message, width: int, height: int) -> Cell:
    return integer_field(message, "x", 0, width - 1), integer_field(message, "y", 0, height - 1)


async def lay_mines(width: int, height: int, mines: int, *, style: str, first: Cell) -> Board:
    if style == Style.CLASSIC:
        return engine.classic_board(width, height, mines, first=first)
    try:
        return await workshop_for(width, height, mines).run(
            engine.no_guess_board, width, height, mines, first=first
        )
    except engine.TooDense as error:
        raise Refusal("too_dense", str(error), mines=error.suggested_mines) from None
