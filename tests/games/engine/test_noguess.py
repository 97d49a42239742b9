import pickle
from collections import Counter
from itertools import combinations
from random import Random

import pytest

from games.engine import LEVELS, PLATFORMS, Board, TooDense, classic_board, no_guess_board
from games.engine.bits import bit_grid_of
from games.engine.budget import Budget
from games.engine.playout import has_coin_toss, needs_no_guess

from .models import neighbours, play_by_logic


def assert_no_guess(width, height, mines, first, rng):
    board = no_guess_board(width, height, mines, first=first, rng=rng)
    assert (board.width, board.height, len(board.mines)) == (width, height, mines)
    assert not neighbours(first, board.mines)
    assert play_by_logic(board, first).status == "won"


@pytest.mark.parametrize("size", PLATFORMS)
def test_every_level_and_platform_is_cleared_by_logic_from_any_first_click(size):
    width, height, _ = size
    rng = Random(1)
    for first in (0, 0), (width - 1, height - 1), (width - 1, 3), (width // 2, height // 2):
        assert_no_guess(*size, first, rng)


@pytest.mark.parametrize(
    ("size", "first"),
    [
        ((5, 5, 1), (0, 0)),
        ((5, 5, 10), (4, 0)),
        ((5, 5, 16), (2, 2)),
        ((5, 50, 80), (0, 49)),
        ((50, 5, 80), (49, 2)),
        ((30, 16, 170), (29, 15)),
        ((50, 50, 1), (0, 0)),
        ((50, 50, 700), (0, 49)),
        ((50, 50, 2491), (25, 25)),
    ],
)
def test_custom_extremes_are_cleared_by_logic(size, first):
    assert_no_guess(*size, first, Random(1))


def test_the_generator_accepts_exactly_the_deals_that_the_solver_clears():
    rng = Random(1)
    verdicts = Counter()
    for _ in range(700):
        width, height = rng.randint(5, 12), rng.randint(5, 9)
        first = rng.randrange(width), rng.randrange(height)
        board = classic_board(width, height, width * height // rng.randint(4, 6), first, rng)
        grid = bit_grid_of(width, height)
        mines, start = grid.mask(board.mines), grid.spread(grid.mask([first]))
        cleared = play_by_logic(board, first).status == "won"
        assert needs_no_guess(grid, mines, start, Budget(10**9)) == cleared
        verdicts[cleared, has_coin_toss(grid, mines)] += 1
    assert set(verdicts) == {(True, False), (False, False), (False, True)}


def test_every_no_guess_layout_is_equally_likely():
    allowed = [(x, y) for x in range(5) for y in range(5) if x > 1 or y > 1]
    layouts = [Board(5, 5, mines) for mines in combinations(allowed, 2)]
    fair = {board for board in layouts if play_by_logic(board, (0, 0)).status == "won"}
    rng = Random(1)
    seen = Counter(no_guess_board(5, 5, 2, (0, 0), rng) for _ in range(30 * len(fair)))
    assert set(seen) == fair != set(layouts)
    chi_squared = sum((count - 30) ** 2 / 30 for count in seen.values())
    assert chi_squared < len(fair) + 4 * (2 * len(fair)) ** 0.5


@pytest.mark.parametrize("level", LEVELS.values(), ids=LEVELS)
def test_a_board_meets_the_least_three_bv(level):
    rng, least = Random(1), level.least_three_bv * 9 // 5
    for _ in range(5):
        board = no_guess_board(level.width, level.height, level.mines, (4, 4), rng, least)
        assert board.three_bv >= least


def test_a_three_bv_out_of_reach_is_not_blamed_on_density():
    with pytest.raises(ValueError, match="3BV of 100 or more") as refusal:
        no_guess_board(9, 9, 1, (4, 4), Random(1), least_three_bv=100)
    assert not isinstance(refusal.value, TooDense)


@pytest.mark.parametrize("size", [(9, 9, 65), (30, 16, 350), (50, 50, 2491)])
def test_a_board_too_dense_is_refused_with_a_count_that_works(size):
    with pytest.raises(TooDense) as refusal:
        no_guess_board(*size, first=(0, 0), rng=Random(1))
    error = pickle.loads(pickle.dumps(refusal.value))
    width, height, mines = size
    assert width * height // 4 < error.suggested_mines < mines
    assert f"Try {error.suggested_mines}" in str(error)
    for seed, first in enumerate([(0, 0), (width // 2, height // 2)]):
        assert_no_guess(width, height, error.suggested_mines, first, Random(seed))


def test_only_a_given_rng_repeats_a_board():
    assert len({no_guess_board(30, 16, 99, (0, 0), Random(1)) for _ in range(2)}) == 1
    assert len({no_guess_board(30, 16, 99, (0, 0)) for _ in range(2)}) == 2


def test_a_bad_size_or_first_click_is_refused():
    with pytest.raises(ValueError, match="from 1 to 72 mines"):
        no_guess_board(9, 9, 73, (0, 0))
    with pytest.raises(ValueError, match="off the 9 × 9 board"):
        no_guess_board(9, 9, 10, (9, 0))
