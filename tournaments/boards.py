"""The boards of a tournament. Each has the least 3BV, so that no win is too lucky to count."""

from django.db.models import QuerySet

from core.offload import pools
from core.private_apis.django_queries import compiled_once
from games import engine
from games.dealing import centre
from games.engine import Board, Cell, Level
from games.engine.packing import pack_board
from games.models import Game, Style
from tournaments.models import Tournament, TournamentBoard


async def fresh_board(level: Level, *, style: str, first: Cell) -> Board:
    size = level.width, level.height, level.mines
    if style == Style.NO_GUESS:
        return await pools.boards.run(
            engine.no_guess_board, *size, first=first, least_three_bv=level.least_three_bv
        )
    while (board := engine.classic_board(*size, first=first)).three_bv < level.least_three_bv:
        pass
    return board


@compiled_once
def _stored(tournament_id: int, level: str, number: int) -> QuerySet[TournamentBoard]:
    return TournamentBoard.objects.filter(tournament=tournament_id, level=level, number=number)


def is_board(game: Game, tournament: Tournament, number: int) -> bool:
    """Say whether a game has the mines of the board that is played in this turn."""
    level, within_level = tournament.board_order[number - 1]
    stored = _stored(tournament.pk, level.key, within_level)
    return any(bytes(each.layout) == bytes(game.layout) for each in stored)


def same_board(tournament: Tournament, level: Level, number: int) -> Board:
    """Return one of Same boards, laying it if nobody has. The first insert wins."""
    for stored in _stored(tournament.pk, level.key, number):
        return stored.board
    board = pools.boards.run_blocking(
        engine.no_guess_board,
        level.width,
        level.height,
        level.mines,
        first=centre(level.width, level.height),
        least_three_bv=level.least_three_bv,
    )
    which = {"tournament": tournament, "level": level.key, "number": number}
    return TournamentBoard.objects.get_or_create({"layout": pack_board(board)}, **which)[0].board


def lay_boards(tournament: Tournament) -> None:
    """So that the crowd at the start waits for no solver."""
    if tournament.has_same_boards:
        laid = set(tournament.boards.values_list("level", "number"))
        for level, number in tournament.board_order:
            if (level.key, number) not in laid:
                same_board(tournament, level, number)
