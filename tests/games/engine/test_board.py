import pickle
from collections import Counter
from random import Random

import ms_toollib
import pytest
from hypothesis import given

from games.engine import LEVELS, PLATFORMS, Board, Game, check_size, classic_board, parse_level

from .models import boards, neighbours, seeded


@seeded(60)
@given(boards())
def test_a_board_survives_text_and_pickling(board):
    for copy in (Board.from_text(board.to_text()), pickle.loads(pickle.dumps(board))):
        assert (copy, hash(copy), copy.mines) == (board, hash(board), board.mines)


@pytest.mark.parametrize("text", ["..*\r\n...\r\n", "\ufeff..*\n...", "\n  ..* \n . . .\n\n"])
def test_untidy_text_gives_the_same_board(text):
    assert Board.from_text(text).to_text() == "..*\n..."


@pytest.mark.parametrize(
    ("text", "cause"), [(" \n", "empty"), ("...\n..", "Row 2 has 2 cells"), (".!.", "'!'")]
)
def test_bad_text_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        Board.from_text(text)


def test_a_mine_off_the_board_is_refused():
    with pytest.raises(ValueError, match=r"\(3, 0\) is off"):
        Board(3, 3, frozenset({(3, 0)}))


def test_a_board_cannot_be_changed():
    with pytest.raises(AttributeError):
        Board.from_text(".*").width = 3


def test_three_bv_agrees_with_ms_toollib():
    rng = Random(1)
    for _ in range(200):
        width, height = rng.randint(5, 30), rng.randint(5, 30)
        board = classic_board(width, height, rng.randint(1, width * height // 3), (2, 2), rng)
        rows = [
            [-1 if (x, y) in board.mines else board.number(x, y) for x in range(width)]
            for y in range(height)
        ]
        assert board.three_bv == ms_toollib.cal_bbbv(rows)


@pytest.mark.parametrize("first", [(0, 0), (8, 0), (4, 8), (4, 4)])
@pytest.mark.parametrize("mines", [1, 10, 72])
def test_the_first_click_always_cascades(first, mines):
    board = classic_board(9, 9, mines, first=first)
    assert len(board.mines) == mines
    assert first not in board.mines
    assert not neighbours(first, board.mines)
    assert len(Game(board).open(*first)) >= 4


def test_every_allowed_classic_layout_is_equally_likely():
    rng = Random(1)
    seen = Counter(classic_board(5, 5, 2, (2, 2), rng) for _ in range(6000))
    assert len(seen) == 120
    # Chi-squared with 119 degrees of freedom passes 173 once in a thousand times.
    assert sum((count - 50) ** 2 / 50 for count in seen.values()) < 173


def test_only_a_given_rng_repeats_a_board():
    assert len({classic_board(30, 16, 99, (0, 0), Random(1)) for _ in range(2)}) == 1
    assert len({classic_board(30, 16, 99, (0, 0)) for _ in range(2)}) == 2


@pytest.mark.parametrize(
    ("text", "key"), [("easy", "easy"), (" INTERMEDIATE\r\n", "medium"), ("\ufeffeXpert", "hard")]
)
def test_a_level_answers_to_both_names_in_any_case(text, key):
    assert parse_level(text) is LEVELS[key]


def test_an_unknown_level_names_the_choices():
    with pytest.raises(ValueError, match=r"'nightmare'.*Easy \(Beginner\).*Hard \(Expert\)"):
        parse_level("nightmare")


@pytest.mark.parametrize(
    ("size", "cause"),
    [
        ((4, 9, 1), "width must be from 5 to 50, not 4"),
        ((9, 51, 1), "height must be from 5 to 50, not 51"),
        ((10**9, 10**9, 1), "width"),
        ((5, 5, 0), "from 1 to 16 mines, not 0"),
        ((5, 5, 17), "from 1 to 16 mines, not 17"),
    ],
)
def test_a_size_outside_the_limits_is_refused(size, cause):
    with pytest.raises(ValueError, match=cause):
        check_size(*size)
    with pytest.raises(ValueError, match=cause):
        classic_board(*size, first=(0, 0))


def test_the_expedition_climbs_to_hard_in_twelve_platforms():
    assert len(PLATFORMS) == 12
    assert list(PLATFORMS) == sorted(PLATFORMS)
    assert PLATFORMS[-1] == (LEVELS["hard"].width, LEVELS["hard"].height, LEVELS["hard"].mines)
