import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.engine import Board, Game, Mark

from .models import NaiveGame, boards, seeded, symbols_of
from .samples import each_source, sample_games

MOVES = ["open", "open", "chord", "chord", "mark", "beacon", "question", "none"]


def game_on(*rows):
    return Game(Board.from_text("\n".join(rows)))


@seeded(300)
@given(boards(), st.randoms(use_true_random=True))
def test_every_move_agrees_with_a_naive_model(board, rng):
    game, model = Game(board), NaiveGame(board)
    for _ in range(60):
        move, cell = rng.choice(MOVES), rng.choice(list(model.shown))
        if move == "open" and cell in board.mines and rng.random() < 0.9:
            move = "beacon"
        before, lost_before = dict(model.shown), set(model.exploded)
        model.play(move, cell)
        if move in ("open", "chord", "mark"):
            changes = getattr(game, move)(*cell)
        else:
            changes = game.set_mark(*cell, Mark(move))
        changed = {c for c in before if before[c] != model.shown[c]} | model.exploded - lost_before
        assert sorted(changes) == sorted((*c, model.shown[c]) for c in changed)
        assert symbols_of(game.view()) == model.shown
        assert (game.status, game.exploded) == (model.status, model.exploded)
    assert game.beacons == {c for c, symbol in model.shown.items() if symbol == "F"}
    assert game.wrong_beacons == game.beacons - board.mines
    assert game.opened == sum(symbol.isdigit() for symbol in model.shown.values())


@each_source
def test_whole_games_replay_to_their_known_result(source):
    for record in sample_games(source):
        game = Game(Board.from_text(record["board"]))
        for _, move, x, y in record["moves"]:
            assert getattr(game, move)(x, y)
        assert (game.status, game.board.three_bv) == (record["result"], record["three_bv"])
        assert (game.solved_three_bv == record["three_bv"]) == (record["result"] == "won")


def test_the_largest_board_with_one_mine_opens_in_one_click():
    game = Game(Board(50, 50, frozenset({(49, 49)})))
    assert len(game.open(0, 0)) == 2499
    assert game.status == "won"


def test_a_cascade_is_listed_breadth_first():
    changes = Game(Board(9, 9, frozenset({(0, 0)}))).open(5, 5)
    distances = [max(abs(x - 5), abs(y - 5)) for x, y, _ in changes]
    assert distances == sorted(distances)


def test_a_cascade_opens_a_question_mark_but_not_a_beacon():
    game = game_on("....", "....", "...*")
    game.set_mark(0, 0, Mark.QUESTION)
    game.mark(0, 2)
    game.open(1, 0)
    assert game.view().split() == ["0000", "0011", "F01#"]
    assert game.status == "playing"


def test_a_chord_with_wrong_beacons_sets_off_every_mine_it_opens():
    game = game_on("*.*", "...", "...")
    game.open(1, 1)
    game.mark(0, 1)
    assert game.chord(1, 1) == []
    game.mark(2, 1)
    game.chord(1, 1)
    assert game.status == "lost"
    assert game.exploded == {(0, 0), (2, 0)}
    assert game.wrong_beacons == {(0, 1), (2, 1)}
    assert game.view().split() == ["#2#", "F2F", "000"]


def test_an_opening_counts_towards_three_bv_only_when_all_of_it_is_open():
    game = game_on("....*.")
    game.mark(0, 0)
    game.open(1, 0)
    assert (game.solved_three_bv, game.board.three_bv) == (0, 2)
    game.mark(0, 0)
    game.chord(1, 0)
    assert game.solved_three_bv == 1


@pytest.mark.parametrize("move", ["open", "chord", "mark", "symbol"])
@pytest.mark.parametrize("cell", [(-1, 0), (0, -1), (3, 0), (0, 2)])
def test_a_cell_off_the_board_is_refused(move, cell):
    game = game_on("..*", "...")
    with pytest.raises(ValueError, match="off the 3 × 2 board"):
        getattr(game, move)(*cell)
    assert game.view() == "###\n###"
