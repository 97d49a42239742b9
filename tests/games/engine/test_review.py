import pickle
from itertools import groupby
from math import prod

import pytest

from games.engine import Board, analyse, prove
from games.engine.clues import Position
from games.engine.enclosure import forced_guesses
from games.engine.log import Kind, Playthrough
from games.engine.review import Verdict, review_game, spell_out
from games.engine.review_packing import pack_review, unpack_review
from tests.games.engine.logs import careful_game, log_of, messy_game
from tests.games.engine.samples import each_source, sample_logs

# Opening (0, 0) shows 1 2 1 over the last row.
ONE_TWO_ONE = Board.from_text("...\n...\n...\n*.*\n...\n..*")
COIN_FLIP = Board.from_text("..\n..\n*.")
OPENING = (Kind.OPEN, 0, 0)


def view_before(board, entries, number):
    return Playthrough(board, entries[: number - 1]).field.view()


def test_an_open_that_the_numbers_prove_is_proven():
    (opened,) = review_game(ONE_TWO_ONE, log_of(OPENING, (Kind.OPEN, 1, 3))).opens
    assert opened == (2, 100, (1, 3), Verdict.PROVEN, 0, 0)


def test_a_guess_with_nothing_to_prove_is_forced():
    (opened,) = review_game(COIN_FLIP, log_of(OPENING, (Kind.OPEN, 1, 2))).opens
    assert opened[3:] == (Verdict.FORCED, 0.5, 0.5)


def test_a_guess_beside_a_proof_is_needless_and_comes_with_that_proof():
    entries = log_of(OPENING, (Kind.OPEN, 0, 5))
    review = review_game(ONE_TWO_ONE, entries)
    assert review.opens[0][3:] == (Verdict.NEEDLESS, pytest.approx(1 / 6), 0)
    proof = spell_out(review.lessons[2], view_before(ONE_TWO_ONE, entries, 2), 3)
    assert (proof.cell, proof.pattern) == ((1, 3), "1-2-1")
    assert proof.mines == {(0, 3), (2, 3)}


def test_opening_a_proven_mine_has_a_risk_of_one():
    review = review_game(ONE_TWO_ONE, log_of(OPENING, (Kind.OPEN, 1, 3), (Kind.OPEN, 0, 3)))
    assert review.opens[-1][3:] == (Verdict.NEEDLESS, 1, 0)


def test_the_first_open_hints_and_wasted_clicks_are_not_judged():
    entries = log_of((Kind.BEACON, 0, 3), OPENING, OPENING, (Kind.OPEN, 0, 3), (Kind.HINT, 0, 5))
    assert review_game(ONE_TWO_ONE, entries).opens == ()


def test_a_chords_risks_multiply_to_its_exact_odds():
    board = Board.from_text("..*\n*..\n...")
    entries = log_of(OPENING, (Kind.BEACON, 0, 1), (Kind.CHORD, 0, 0))
    opens = review_game(board, entries).opens
    assert [opened.cell for opened in opens] == [(1, 0), (1, 1)]
    assert prod(1 - opened.risk for opened in opens) == pytest.approx(1 / 3)


def test_a_search_that_is_cut_short_accuses_nobody():
    entries = log_of(OPENING, (Kind.OPEN, 0, 5))
    review = review_game(ONE_TWO_ONE, entries, steps=1)
    assert review.opens[0][3:] == (Verdict.UNKNOWN, None, None)
    assert unpack_review(pack_review(review, entries), ONE_TWO_ONE, entries) == review


def test_a_hesitation_leaves_stopped_time_out_and_names_what_was_waiting():
    entries = log_of(
        OPENING, (Kind.PAUSE, 0, 0, 1000), (Kind.RESUME, 0, 0, 60_000), (Kind.OPEN, 1, 3, 62_000)
    )
    review = review_game(ONE_TWO_ONE, entries)
    assert review.hesitations == ((4, 3000, False),)
    assert review.lessons[4].cell == (1, 3)


def test_a_hesitation_before_a_forced_guess_had_nothing_to_find():
    review = review_game(COIN_FLIP, log_of(OPENING, (Kind.OPEN, 1, 2, 5000)))
    assert (review.hesitations, review.lessons) == (((2, 5000, True),), {})


def check_against_fresh_analyses(board, entries):
    review = review_game(board, entries)
    for number, group in groupby(review.opens, key=lambda opened: opened.number):
        view = view_before(board, entries, number)
        fresh, first_guess, opens = analyse(view, board.mine_count), True, list(group)
        position = Position.from_view(view, board.mine_count)
        enclosed = forced_guesses(position, fresh, [opened.cell for opened in opens])
        for opened in opens:
            excused = fresh.safe and opened.cell in enclosed
            guess = Verdict.NEEDLESS if fresh.safe and not excused else Verdict.FORCED
            assert opened.verdict is (Verdict.PROVEN if opened.cell in fresh.safe else guess)
            best = enclosed[opened.cell] if excused else min(fresh.probability.values())
            assert opened.best_risk == pytest.approx(best)
            if opened.verdict is guess and first_guess:
                assert opened.risk == pytest.approx(fresh.probability[opened.cell])
                first_guess = False
            if opened.verdict is Verdict.NEEDLESS:
                lesson = review.lessons[number]
                assert prove(view, board.mine_count, lesson.cell)
                assert spell_out(lesson, view, board.mine_count).text
    return review


@pytest.mark.parametrize("seed", range(25))
def test_reusing_earlier_proofs_changes_no_verdict(seed):
    check_against_fresh_analyses(*messy_game(seed, (9, 9, 14)))


@each_source
def test_whole_games_are_judged_in_full(source):
    for board, entries in list(sample_logs(source))[::4]:
        assert not check_against_fresh_analyses(board, entries).judged(Verdict.UNKNOWN)


@pytest.mark.parametrize("seed", range(5))
def test_a_review_survives_pickling_and_packing(seed):
    board, entries = careful_game(seed, (16, 16, 50), guess_rate=0.3)
    review = review_game(board, entries)
    assert pickle.loads(pickle.dumps(review)) == review
    back = unpack_review(pack_review(review, entries), board, entries)
    assert (back.lessons, back.hesitations) == (review.lessons, review.hesitations)
    for stored, exact in zip(back.opens, review.opens, strict=True):
        assert stored[:4] == exact[:4]
        assert stored[4:] == pytest.approx(exact[4:], abs=1e-4)
