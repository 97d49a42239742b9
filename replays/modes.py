"""Practice games on shared and imported boards."""

from accounts.visitors import Visitor, find_player
from core.broadcast import Message
from core.refusals import Refusal, uuid_field
from games.dealing import cell_field
from games.engine import LEVELS, Board, Cell
from games.engine.board import MINE
from games.models import CUSTOM, Style
from games.modes import Deal, first_open, practice
from replays import links
from replays.models import LinkedBoard


def first_cell(board: Board, clicked: Cell) -> Cell:
    """An imported layout cannot make way for the first click, so the click makes way for it.

    One that lands on a mine moves to the nearest blank, or failing that the nearest safe cell.
    """
    if clicked not in board.mines:
        return clicked
    x, y = clicked
    return min(
        (number > 0, (column - x) ** 2 + (row - y) ** 2, (column, row))
        for (column, row), number in zip(board.grid.cells, board.numbers, strict=True)
        if number != MINE
    )[-1]


def level_of(board: Board) -> str:
    sizes = {(level.width, level.height, level.mines): key for key, level in LEVELS.items()}
    return sizes.get((board.width, board.height, board.mine_count), CUSTOM)


def deal_linked(visitor: Visitor, options: Message) -> Deal:
    link = LinkedBoard.objects.filter(pk=uuid_field(options, "board")).first()
    if link is None:
        raise Refusal("not_found", "This board's link has been removed or has expired.")
    links.check_may_play(find_player(visitor), link)
    if link.game:
        return practice.deal_from(link.game, link.game.entries()[:1])
    clicked = cell_field(options, link.width, link.height)
    links.note_play(link=link)
    return Deal(
        mode=practice.Practice.key,
        slot=practice.Practice.key,
        board=link.board,
        opening=first_open(first_cell(link.board, clicked)),
        level=level_of(link.board),
        style=Style.CLASSIC,
        practice=True,
    )


practice.DEALERS["board"] = deal_linked
