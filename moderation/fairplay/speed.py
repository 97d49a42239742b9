"""Speed beyond any human, by the server's clock alone.

Only the whole game is timed. A network can bunch moves, but it cannot shorten the time from the
board's first showing to the last move's arrival.
"""

from collections.abc import Iterator
from typing import NamedTuple

from games.engine import Board
from moderation.fairplay.evidence import Finding, Sign


class Pace(NamedTuple):
    least_mines: int
    most_three_bv_a_second: int
    least_seconds: float


# A short game can be one lucky sprint, so smaller boards are allowed more.
PACES = (Pace(99, 9, 17), Pace(40, 12, 3.5), Pace(0, 16, 0))
MOST_MOVES_A_SECOND = 14
LEAST_MOVES = 20
# The lowest platforms deal boards that a click or two can clear, in no time at all.
LEAST_THREE_BV = 10


def findings(board: Board, *, moves: int, ms: int) -> Iterator[Finding]:
    pace = next(pace for pace in PACES if board.mine_count >= pace.least_mines)
    seconds = max(ms, 1) / 1000
    if board.three_bv >= LEAST_THREE_BV and board.three_bv / seconds > pace.most_three_bv_a_second:
        yield Finding(
            Sign.SPEED,
            f"A board that needs {board.three_bv} opens (its 3BV) was cleared in {seconds:.2f} s: "
            f"{board.three_bv / seconds:,.1f} a second. The limit for a board of this size is "
            f"{pace.most_three_bv_a_second}.",
        )
    elif seconds < pace.least_seconds:
        yield Finding(
            Sign.SPEED,
            f"The board was cleared in {seconds:.2f} s. The limit for a board of this size is "
            f"{pace.least_seconds:g} s.",
        )
    if moves >= LEAST_MOVES and moves / seconds > MOST_MOVES_A_SECOND:
        yield Finding(
            Sign.SPEED,
            f"{moves} moves changed the board in {seconds:.2f} s: {moves / seconds:,.1f} a second "
            f"from start to end. The limit is {MOST_MOVES_A_SECOND}.",
        )
