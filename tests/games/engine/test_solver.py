from random import Random

import ms_toollib
import pytest

from games.engine import Board, Game, analyse, classic_board

from .models import BruteForce, play_by_logic, scattered, small_position, symbols_of
from .samples import each_source, sample_positions


def assert_agrees_with_brute_force(view, mines):
    expected = BruteForce(view, mines).probability()
    if expected is None:
        with pytest.raises(ValueError, match=r"No layout|too few|cannot lie"):
            analyse(view, mines)
        return False
    result = analyse(view, mines)
    assert result.complete
    assert result.probability == {cell: float(chance) for cell, chance in expected.items()}
    assert result.safe == {cell for cell, chance in expected.items() if chance == 0}
    assert result.mines == {cell for cell, chance in expected.items() if chance == 1}
    return True


def test_small_positions_agree_with_brute_force():
    rng = Random(1)
    for _ in range(500):
        board, view = small_position(rng)
        assert assert_agrees_with_brute_force(view, board.mine_count)


def test_a_position_is_refused_exactly_when_no_layout_fits():
    rng = Random(2)
    possible = []
    for _ in range(400):
        board, view = small_position(rng)
        if rng.random() < 0.5:
            at = rng.choice([i for i, symbol in enumerate(view) if symbol.isdigit()])
            view = view[:at] + str(rng.randint(0, 3)) + view[at + 1 :]
        possible.append(assert_agrees_with_brute_force(view, board.mine_count + rng.randint(-2, 2)))
    assert 20 < sum(possible) < 380


@each_source
def test_positions_from_whole_games_have_their_known_probabilities(source):
    for record in sample_positions(source):
        result = analyse(record["view"], record["mines"])
        expected = {
            (x, y): chance
            for y, row in enumerate(record["probability"])
            for x, chance in enumerate(row)
            if chance is not None
        }
        assert result.complete
        assert result.probability == pytest.approx(expected, abs=1e-6)


def test_positions_that_need_a_guess_agree_with_ms_toollib():
    rng = Random(3)
    games = [play_by_logic(classic_board(16, 16, 55, (8, 8), rng), (8, 8)) for _ in range(30)]
    views = [game.view() for game in games if game.status == "playing"]
    assert len(views) > 15
    for view in views:
        rows = [[int(s) if s.isdigit() else 10 for s in row] for row in view.split()]
        chances, _ = ms_toollib.cal_probability_onboard(rows, 55)
        expected = {(x, y): chances[y][x] for (x, y), s in symbols_of(view).items() if s == "#"}
        assert analyse(view, 55).probability == pytest.approx(expected, abs=1e-6)


def test_the_mine_count_alone_can_decide_a_cell():
    assert analyse("#1###", 1).safe == {(3, 0), (4, 0)}
    assert analyse("#1###", 3).mines == {(3, 0), (4, 0)}
    assert analyse("##\n##", 1).probability == dict.fromkeys(symbols_of("##\n##"), 0.25)


def test_marks_and_untidy_text_change_nothing():
    assert analyse("\ufeff f1?#F \r\n", 1) == analyse("#1###", 1)


@pytest.mark.parametrize(
    ("view", "mines", "cause"),
    [
        ("#1\n#", 1, "Row 2"),
        ("#9", 1, "'9'"),
        ("", 1, "empty"),
        ("#1", -1, "-1 mines cannot lie"),
        ("#11", 1, r"The 1 at \(2, 0\)"),
    ],
)
def test_a_bad_view_is_refused_with_its_cause(view, mines, cause):
    with pytest.raises(ValueError, match=cause):
        analyse(view, mines)


def test_a_finished_game_has_only_mines_left():
    game = Game(Board.from_text("...\n..*"))
    for cell in (0, 0), (2, 0):
        game.open(*cell)
    assert analyse(game.view(), 1).probability == {(2, 1): 1}


def test_a_position_past_the_bound_keeps_what_was_found_and_says_it_is_incomplete():
    board = classic_board(50, 50, 500, (0, 0), Random(1))
    result = analyse(scattered(board), 500)
    assert not result.complete
    assert result.safe
    assert not result.safe & board.mines
    assert result.mines <= board.mines
    assert set(result.probability) == result.safe | result.mines


@pytest.mark.parametrize("steps", [0, 30, 100, 300])
def test_a_search_cut_short_at_any_point_is_never_wrong(steps):
    rng = Random(steps)
    cut_short = 0
    for _ in range(100):
        board = classic_board(9, 7, rng.randint(8, 25), (0, 0), rng)
        view = scattered(board)
        full, part = analyse(view, board.mine_count), analyse(view, board.mine_count, steps=steps)
        assert part.probability.items() <= full.probability.items()
        assert part == full or not part.complete
        cut_short += not part.complete
    assert cut_short
