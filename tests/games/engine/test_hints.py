import pickle
from random import Random

import pytest

from games.engine import Board, Game, analyse, choose_hint, classic_board, explain_loss

from .models import small_position, symbols_of

TANGLED = "#####\n#1#1#\n#####"


def test_a_hint_shows_the_numbers_and_the_mines_that_they_force():
    hint = choose_hint(Board.from_text("*.*\n..."), "###\n121")
    assert (hint.cell, hint.pattern) == ((1, 0), "1-2-1")
    assert hint.numbers == {(0, 1), (1, 1), (2, 1)}
    assert hint.mines == {(0, 0), (2, 0)}
    assert not any((hint.guess, hint.lifts_beacon, hint.uses_mine_count))
    assert pickle.loads(pickle.dumps(hint)) == hint


def test_a_hint_prefers_a_harder_proof_to_a_cell_with_a_beacon():
    board = Board.from_text("..*..")
    assert choose_hint(board, "#1#1#").uses_mine_count
    board = Board.from_text("...*..")
    assert choose_hint(board, "#01#1#").cell == (0, 0)
    assert choose_hint(board, "F01#1#").cell == (5, 0)


def test_a_hint_lifts_a_wrong_beacon_when_it_must_and_says_so():
    hint = choose_hint(Board.from_text("*.*\n..."), "#F#\n121")
    assert (hint.cell, hint.lifts_beacon, hint.guess) == ((1, 0), True, False)
    assert "lifted" in hint.text


def test_a_hint_is_safe_whatever_the_beacons_and_guesses_only_when_it_must():
    rng = Random(1)
    for _ in range(300):
        board, view = small_position(rng)
        view = "".join(rng.choice("#F?") if symbol == "#" else symbol for symbol in view)
        symbols, hint = symbols_of(view), choose_hint(board, view)
        proven = analyse(view, board.mine_count).safe
        choices = proven or {c for c, s in symbols.items() if s in "#F?"} - board.mines
        assert hint.cell in choices
        assert hint.guess == (not proven) == ("guess was needed" in hint.text)
        assert hint.lifts_beacon == all(symbols[c] == "F" for c in choices)
        assert hint.lifts_beacon == (symbols[hint.cell] == "F")


def test_hints_alone_win_a_classic_game():
    game = Game(classic_board(16, 16, 60, (0, 0), Random(1)))
    game.open(0, 0)
    while game.status == "playing":
        assert game.open(*choose_hint(game.board, game.view()).cell)
    assert game.status == "won"
    with pytest.raises(ValueError, match="open already"):
        choose_hint(game.board, game.view())


def test_a_search_cut_short_never_claims_that_a_guess_was_needed():
    board = Board.from_text("*...*\n.....\n.....")
    hint = choose_hint(board, TANGLED, steps=0)
    loss = explain_loss(TANGLED, 2, {(0, 0)}, steps=0)
    assert hint.cell not in board.mines
    assert not any((hint.complete, hint.guess, loss.complete, loss.forced))
    assert (loss.risk, loss.best_risk) == (None, None)
    for text in hint.text, loss.text:
        assert "too tangled" in text
        assert "guess" not in text


def test_a_needless_loss_shows_what_was_safe_and_why():
    loss = explain_loss("###\n121", 2, {(0, 0)}, set())
    assert (loss.safe, loss.forced, loss.risk, loss.best_risk) == ({(1, 0)}, False, 1, 0)
    assert loss.proof.pattern == "1-2-1"
    assert "No guess was needed" in loss.text
    assert pickle.loads(pickle.dumps(loss)) == loss


def test_a_forced_guess_gives_the_odds_taken_and_the_best_on_offer():
    loss = explain_loss("#1#####", 2, {(0, 0)}, set())
    assert (loss.forced, loss.proof, loss.risk, loss.best_risk) == (True, None, 0.5, 0.25)
    assert all(words in loss.text for words in ("forced guess", "50%", "25%"))
    assert "No cell had better odds" in explain_loss("#1#####", 2, {(5, 0)}, set()).text


def test_a_small_risk_is_never_rounded_to_none():
    assert "under 1%" in explain_loss("\n".join(["#" * 20] * 20), 1, {(0, 0)}).text


def test_a_chord_loss_points_to_the_wrong_beacon_and_proves_it_wrong():
    loss = explain_loss("#01#1F", 1, {(3, 0)}, {(5, 0)})
    assert loss.wrong_beacons == {(5, 0)}
    assert loss.proof.cell == (5, 0)
    assert loss.text.startswith("Your chord trusted a wrong beacon.")
