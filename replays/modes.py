"""Imported games, and practice games on shared and imported boards."""

from accounts.models import Player
from accounts.visitors import Visitor, find_player
from core.broadcast import Message
from core.refusals import Refusal, uuid_field
from games.dealing import cell_field
from games.engine import LEVELS, Board, Cell
from games.engine.board import MINE
from games.models import CUSTOM, Game, Style
from games.modes import Deal, Mode, Reward, first_open, practice, register
from games.visibility import daily_is_secret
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


@register
class ImportedTry(practice.Practice):
    """A try shows an import's mines and moves, and must not show them once it is unshared."""

    key = "imported-try"
    label = "Imported try"
    private = True
    tried_as = key

    def title(self, game: Game) -> str:
        return f"{game.get_level_display()} try of an imported game"


@register
class Imported(Mode):
    """A game that another program refereed. It arrives whole, through `replays.imports`."""

    key = "imported"
    label = "Imported"
    rewards = Reward.NOTHING
    private = True
    shareable = True
    tried_as = ImportedTry.key

    async def deal(self, visitor: Visitor, options: Message) -> Deal:
        raise Refusal("forbidden", "An imported game comes from a replay file.")

    def title(self, game: Game) -> str:
        return f"{game.get_level_display()} imported game"

    def seat_of(self, game: Game, viewer: Player) -> int | None:
        """Having a Daily's file is not having played it, so its owner may be an outsider too."""
        is_owner = game.player_id == viewer.pk
        return 0 if is_owner and not self.keeps_secret(game) else None

    def keeps_secret(self, game: Game) -> bool:
        return game.daily is not None and daily_is_secret(game.daily, game.player)

    def is_unshared(self, game: Game) -> bool:
        return not game.links.exists()
