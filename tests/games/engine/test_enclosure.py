import pytest

from games.analysis import why_lost
from games.engine import Board, explain_loss
from games.engine.enclosure import forced_guesses
from games.engine.log import Kind
from games.engine.packing import pack_log
from games.engine.proof import Study
from games.engine.review import Verdict, review_game
from games.engine.review_packing import pack_review, unpack_review

from .continuations import Continuations, small_positions
from .logs import dead_fifty_fifty, log_of


def forced(view, mines, *cells, **bound):
    study = Study(view, mines)
    return forced_guesses(study.position, study.analysis, cells, **bound)


def test_a_guess_is_forced_just_where_it_is_enclosed_and_safe_play_never_moves_its_odds():
    sizes, refused = [], 0
    for view, mines in small_positions(seed=1, count=250):
        brute = Continuations(view, mines)
        for cell in brute.undecided:
            region = brute.smallest_enclosure(cell)
            best = {cell: pytest.approx(min(map(brute.risk, region)))} if region else {}
            assert forced(view, mines, cell) == best, (view, mines, cell)
            if region:
                assert brute.final_risks(cell) == {brute.risk(cell)}, (view, mines, cell)
                sizes.append(len(region))
            refused += not region
    assert {2, 3, 4, 5, 6} <= set(sizes)
    assert min(len(sizes), refused) > 200


def shape(drawing, closed):
    """Show a board with only its mines and these safe cells closed."""
    board = Board.from_text(drawing.replace(" ", "\n"))
    hidden = board.mines | set(closed)
    symbols = ["#" if cell in hidden else str(board.number(*cell)) for cell in board.grid.cells]
    return board.grid.draw("".join(symbols)), board.mine_count


@pytest.mark.parametrize(
    ("drawing", "closed", "best"),
    [
        pytest.param("*.. .*. ..* ... ...", [(1, 0), (0, 1)], 1 / 2, id="a square"),
        pytest.param("*. .. .* .. *. .. ..", [(1, 0), (0, 2), (1, 4)], 1 / 2, id="a chain"),
        pytest.param("*.. *.* ... ...", [(1, 0), (2, 0)], 1 / 3, id="one in three"),
        pytest.param("*. .. .. ..", [(1, 0), (0, 1)], 1 / 2, id="a neighbour that sees both"),
        pytest.param("*.. ... ... ...", [(1, 0), (2, 0), (2, 1), (1, 1)], None, id="not dead"),
    ],
)
def test_the_shapes_that_players_know(drawing, closed, best):
    waiting = (0, drawing.count(" "))
    view, mines = shape(drawing, [*closed, waiting])
    loss = explain_loss(view, mines, {(0, 0)})
    assert waiting in Study(view, mines).analysis.safe
    assert (loss.forced, loss.best_risk) == (best is not None, pytest.approx(best or 0))


def test_a_worse_cell_of_an_enclosure_is_forced_too_and_set_against_its_best():
    loss = explain_loss("#1#11#2##1####", 6, {(11, 0)})
    assert (loss.forced, loss.risk, loss.best_risk) == (True, pytest.approx(2 / 3), 0.5)
    assert loss.text.endswith("The safest cell in that part of the field had a risk of 50%.")


def test_a_pair_is_not_dead_while_an_undecided_neighbour_might_yet_open_and_tell():
    view = "#1######0"
    assert forced(view, 2, (0, 0)) == {}
    assert forced(view, 5, (0, 0)) == {(0, 0): 0.5}  # Now that neighbour is a mine.


def test_nor_while_the_mine_count_might_yet_tell():
    # One mine or two lie on the left, behind a certain mine. The cells on the right have the rest.
    assert forced("#1#1##10###", 3, (0, 0)) == {}
    assert 0 in Continuations("#1#1##10###", 3).final_risks((0, 0))


def test_the_loss_on_a_dead_pair_is_forced_and_points_at_no_safe_cell():
    board, entries = dead_fifty_fifty((Kind.OPEN, 0, 0))
    loss = why_lost(board, pack_log(entries))
    assert (loss.forced, loss.risk, loss.best_risk) == (True, 0.5, 0.5)
    assert (loss.safe, loss.proof) == (set(), None)
    assert loss.text == (
        "No safe move could ever have settled this, so it was a forced guess. The chance of a mine"
        " in the cell that went off was 50%. No cell in that part of the field had better odds."
    )


@pytest.mark.parametrize("x", [0, 1])
def test_the_review_calls_it_forced_whether_it_lost_or_not_and_the_wait_too(x):
    board, entries = dead_fifty_fifty((Kind.OPEN, x, 0, 9000))
    review, last = review_game(board, entries), len(entries)
    assert review.opens[-1][3:] == (Verdict.FORCED, 0.5, 0.5)
    assert (review.enclosed, review.lessons) == ({last}, {})
    assert [(wait.number, wait.forced) for wait in review.hesitations] == [(last, True)]
    assert unpack_review(pack_review(review, entries), board, entries) == review


def test_a_beacon_and_a_chord_are_the_same_guess():
    board, entries = dead_fifty_fifty((Kind.BEACON, 1, 0, 9000), (Kind.CHORD, 0, 1, 9100))
    review, loss = review_game(board, entries), why_lost(board, pack_log(entries))
    assert review.opens[-1][3:] == (Verdict.FORCED, 0.5, 0.5)
    assert (review.hesitations[0].forced, review.lessons) == (True, {})
    assert (loss.forced, loss.wrong_beacons) == (True, {(1, 0)})


def test_a_chord_that_opens_both_cells_of_a_dead_pair_is_no_guess():
    board = Board.from_text("*.\n..\n..\n..")
    moves = (Kind.OPEN, 0, 1), (Kind.BEACON, 1, 1), (Kind.OPEN, 0, 3), (Kind.CHORD, 0, 1)
    entries = log_of(*moves)
    review = review_game(board, entries)
    assert [opened.verdict for opened in review.opens[-2:]] == [Verdict.NEEDLESS] * 2
    assert not why_lost(board, pack_log(entries)).forced
    assert not explain_loss("##\n1F\n00\n00", 1, {(0, 0)}, {(1, 1)}).forced
    assert explain_loss("##\n1F\n00\n00", 1, {(0, 0)}).forced


def test_a_search_that_runs_out_of_steps_excuses_nothing():
    assert forced("##\n1#\n00", 1, (0, 0)) == {(0, 0): 0.5}
    assert forced("##\n1#\n00", 1, (0, 0), steps=1) == {}
