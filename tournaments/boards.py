"""The boards of a tournament. Each has the least 3BV, so that no win is too lucky to count."""

from functools import lru_cache

from core.offload import pools
from games import engine
from games.dealing import common_board
from games.engine import Board, Cell, Level
from games.engine.packing import pack_board
from games.models import Style
from tournaments.models import Tournament, TournamentBoard

# The job that lays them also closes every tournament.
LAID_AT_ONCE = 4


async def fresh_board(level: Level, *, style: str, first: Cell) -> Board:
    size = level.width, level.height, level.mines
    if style == Style.NO_GUESS:
        return await pools.boards.run(
            engine.no_guess_board, *size, first=first, least_three_bv=level.least_three_bv
        )
    while (board := engine.classic_board(*size, first=first)).three_bv < level.least_three_bv:
        pass
    return board


# A board never changes, and every start reads it twice. Unlike an id, a code is never used again.
@lru_cache(maxsize=256)
def _stored(code: str, level: Level, number: int) -> Board:
    return TournamentBoard.objects.get(tournament__code=code, level=level.key, number=number).board


def laid_board(tournament: Tournament, level: Level, number: int) -> Board | None:
    try:
        return _stored(tournament.code, level, number)
    except TournamentBoard.DoesNotExist:
        return None


def same_board(tournament: Tournament, level: Level, number: int) -> Board:
    """Return one of Same boards, laying it if nobody has. The first insert wins."""
    if laid := laid_board(tournament, level, number):
        return laid
    board = common_board(level)
    which = {"tournament": tournament, "level": level.key, "number": number}
    return TournamentBoard.objects.get_or_create({"layout": pack_board(board)}, **which)[0].board


def lay_some(tournament: Tournament) -> bool:
    """So that the crowd at the start waits for no solver. Return whether all are laid."""
    if not tournament.has_same_boards:
        return True
    laid = set(tournament.boards.values_list("level", "number"))
    missing = [(level, n) for level, n in tournament.board_order if (level.key, n) not in laid]
    for level, number in missing[:LAID_AT_ONCE]:
        same_board(tournament, level, number)
    return len(missing) <= LAID_AT_ONCE
