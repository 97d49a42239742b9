from random import Random

import pytest

from games.engine import Technique
from learn.engine import needing
from learn.engine.needing import RECIPES, board_that_needs

from .plain import all_numbers, clears, one_number, pairs_of, three_numbers, with_the_count

ONE_ONE, ONE_TWO, ANY_PAIR = pairs_of((1, 1)), pairs_of((1, 2)), pairs_of()
STUCK_AND_CLEARED = {
    Technique.ONE_ONE: ([], [ONE_ONE]),
    Technique.ONE_TWO: ([pairs_of((1, 1), (2, 2), (3, 3))], [ONE_ONE, ONE_TWO]),
    Technique.CHAIN: ([ANY_PAIR], [ANY_PAIR, three_numbers]),
    Technique.MINE_COUNT: ([ANY_PAIR, all_numbers], [ANY_PAIR, three_numbers, with_the_count]),
}


@pytest.mark.parametrize("technique", RECIPES)
def test_the_earlier_steps_get_stuck_and_the_lessons_step_finishes(technique):
    earlier, enough = STUCK_AND_CLEARED[technique]
    for seed, first in enumerate([(4, 4), (0, 0), (8, 3), (7, 8), (2, 5), (1, 1)]):
        board = board_that_needs(technique, first, Random(seed))
        assert (board.mine_count, board.number(*first)) == (RECIPES[technique].mines, 0)
        assert not clears(board, first, [one_number, *earlier])
        assert clears(board, first, [one_number, *enough])


def test_a_board_that_cannot_be_made_is_refused_in_bounded_work(monkeypatch):
    with pytest.raises(ValueError, match="no boards for pair"):
        board_that_needs(Technique.PAIR, (4, 4))
    with pytest.raises(ValueError, match="off the 9 × 9 board"):
        board_that_needs(Technique.CHAIN, (9, 0))
    monkeypatch.setattr(needing, "_DEALS", 1)
    with pytest.raises(RuntimeError, match="needed chain"):
        board_that_needs(Technique.CHAIN, (4, 4), Random(0))
