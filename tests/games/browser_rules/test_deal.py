"""Boards that the browser deals keep the server's promises."""

from collections import Counter

import pytest

from games.engine import LEVELS, Board
from tests.games.engine.models import neighbours, play_by_logic

DEAL = "(request) => deal(request, random).catch((error) => error.message)"
LEVEL_SIZES = [(level.width, level.height, level.mines) for level in LEVELS.values()]
# All but the first two are too dense to be dealt fairly, and are mended.
CUSTOM_SIZES = [(5, 5, 1), (50, 50, 1), (5, 30, 55), (12, 12, 58)]


def request(size, first, style):
    keys = ("width", "height", "mines", "x", "y")
    return dict(zip(keys, (*size, *first), strict=True), style=style)


def boards_for(in_node, requests):
    for asked, mines in zip(requests, in_node(DEAL, requests), strict=True):
        width, first = asked["width"], (asked["x"], asked["y"])
        board = Board(width, asked["height"], [(cell % width, cell // width) for cell in mines])
        assert len(mines) == board.mine_count == asked["mines"]
        assert first not in board.mines
        assert not neighbours(first, board.mines)
        yield board, first


def test_a_classic_board_may_have_its_mines_anywhere_but_around_the_first_click(in_node):
    requests = [request((6, 5, 13), (5, 0), "classic")] * 1000
    counts = Counter(cell for board, _ in boards_for(in_node, requests) for cell in board.mines)
    assert len(counts) == 26
    assert all(440 < count < 560 for count in counts.values())


def test_the_exact_solver_clears_every_no_guess_board(in_node):
    requests = [
        request(size, first, "no-guess")
        for size in LEVEL_SIZES * 3 + CUSTOM_SIZES
        for first in [(size[0] - 1, 0), (2, 3)]
    ]
    for board, first in boards_for(in_node, requests):
        assert play_by_logic(board, first).status == "won"


@pytest.mark.parametrize("style", ["classic", "no-guess"])
def test_mines_may_fill_all_but_the_first_click(in_node, style):
    [(board, first)] = boards_for(in_node, [request((50, 50, 2491), (25, 25), style)])
    assert play_by_logic(board, first).opened == 9


@pytest.mark.slow
def test_a_board_that_is_too_dense_is_refused_and_the_page_gets_turns_meanwhile(in_node):
    count_turns = f"""async (request) => {{
      let turns = 0;
      const timer = setInterval(() => turns++);
      const message = await ({DEAL})(request);
      clearInterval(timer);
      return [message, turns];
    }}"""
    [(message, turns)] = in_node(count_turns, [request((16, 16, 200), (0, 0), "no-guess")])
    assert message.startswith("No no-guess board of 16 × 16 with 200 mines was found.")
    assert turns > 1
