"""Answers, nudges and what they do to ratings, through the pages."""

from copy import deepcopy
from datetime import timedelta
from functools import partial

import pytest
from django.test import Client
from django.utils import timezone

from accounts import exports, services
from accounts.models import Player
from core.models import Job
from games.engine import Board
from learn import solving
from learn.models import PuzzleAttempt, PuzzleRating, StockPuzzle
from learn.puzzles import ratings
from learn.puzzles.services import STRANGERS_AN_HOUR
from tests.accounts.support import at_once, make_user, sign_in, text
from tests.learn.puzzles.support import (
    LUCKY,
    MINE,
    POSITION,
    SAFE,
    answer,
    ask,
    question_on,
    shelve,
    stocked,
)

pytestmark = pytest.mark.django_db


@pytest.fixture
def puzzle():
    shelve([1100, 1200, 1300])
    return stocked()


def reopened(client, puzzle):
    return question_on(client.get(f"/learn/puzzles/{puzzle.code}/"))


def test_a_page_holds_only_the_position_and_makes_no_player(client, puzzle):
    link = f"/learn/puzzles/{puzzle.code}/"
    assert reopened(client, puzzle) == {
        **{"width": 5, "height": 3, "mines": 3, "view": POSITION.view, "note": ""},
        **{"url": f"{link}reply/", "address": link, "link": link},
    }
    assert not Player.objects.exists()


def test_a_link_does_not_say_whether_a_pattern_is_its_own(client, puzzle):
    def seen(pattern):
        question = question_on(client.get(f"/learn/puzzles/{puzzle.code}/?pattern={pattern}"))
        return str(question).replace(f"={pattern}", "")

    assert seen("1-1") == seen("chain")


def test_a_right_answer_is_proven_and_rated_and_brings_the_next_puzzle(client, puzzle):
    reply = answer(client, puzzle, SAFE)
    rating = ratings.rating_of(Player.objects.get())
    assert (reply["verdict"], reply["proof"]["cell"]) == ("right", list(SAFE))
    assert reply["proof"]["lesson"] == "/learn/one-one/"
    assert reply["rating"] == {
        "points": rating.points,
        "change": rating.points - 1500,
        "provisional": True,
    }
    assert rating.points > 1500
    assert StockPuzzle.objects.get(pk=puzzle.pk).mu < puzzle.mu
    assert puzzle.code not in reply["next"]["url"]
    assert reply["next"] == question_on(client.get("/learn/puzzles/"))


@pytest.mark.parametrize("cell", [MINE, LUCKY, (0, 2)])
def test_any_other_cell_is_shown_a_layout_that_fits_and_has_a_mine_there(client, puzzle, cell):
    reply = answer(client, puzzle, cell)
    layout = Board(5, 3, map(tuple, reply["layout"]))
    assert reply.keys() == {"verdict", "text", "note", "cell", "layout", "rating"}
    assert reply["verdict"] == "wrong"
    assert cell in layout.mines
    assert (layout.mine_count, list(layout.numbers[:5])) == (3, [1] * 5)
    assert reply["rating"]["change"] < 0
    assert StockPuzzle.objects.get(pk=puzzle.pk).mu > puzzle.mu


@pytest.mark.parametrize("cell", [SAFE, MINE])
def test_an_answer_sent_again_and_a_reload_get_the_first_ones_result(client, puzzle, cell):
    first = answer(client, puzzle, cell)
    assert answer(client, puzzle, cell) == first
    assert reopened(client, puzzle)["reply"] == first
    assert PuzzleRating.objects.get().answered == 1
    assert StockPuzzle.objects.get(pk=puzzle.pk).answered == 1


def test_a_second_try_is_judged_but_not_rated(client, puzzle):
    missed = answer(client, puzzle, MINE)
    assert puzzle.code in question_on(client.get("/learn/puzzles/"))["url"]
    second = answer(client, puzzle, SAFE)
    assert second["verdict"] == "right"
    assert second["rating"] == {**missed["rating"], "change": None}


def test_a_nudge_lights_the_numbers_and_no_reload_takes_it_back(client, puzzle):
    nudge = ask(client, puzzle, "nudge").json()
    assert nudge.keys() == {"verdict", "text", "note", "numbers", "rating"}
    assert nudge["numbers"] in ([[0, 0], [1, 0]], [[3, 0], [4, 0]])
    assert question_on(client.get("/learn/puzzles/"))["reply"] == nudge
    assert answer(client, puzzle, SAFE)["note"].startswith("Not rated, after a nudge.")
    assert ratings.rating_of(Player.objects.get()) is None
    assert StockPuzzle.objects.get(pk=puzzle.pk).answered == 0


def test_an_answer_that_was_given_away_earns_nothing(client, puzzle):
    given = ask(client, puzzle, "give-up").json()
    assert (given["verdict"], given["proof"]["cell"]) == ("given", list(SAFE))
    assert answer(client, puzzle, SAFE)["rating"]["change"] is None
    assert not PuzzleRating.objects.exists()


def test_a_puzzle_from_another_day_opens_clean_and_is_not_rated(client, puzzle):
    answer(client, puzzle, SAFE)
    yesterday = timezone.now() - timedelta(days=1)
    PuzzleAttempt.objects.update(first_at=yesterday, last_at=yesterday)
    question = reopened(client, puzzle)
    assert "reply" not in question
    assert "not rated" in question["note"]
    assert answer(client, puzzle, SAFE)["rating"]["change"] is None


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_tabs_that_answer_at_once_are_rated_once(client):
    # A site that shares this database must not add to the stock after the test.
    later = {"due_at": timezone.now() + timedelta(seconds=10), "owner": ""}
    Job.objects.update_or_create(name="learn.stock_puzzles", defaults=later)
    puzzle, _ = shelve([1100, 1200])
    client.get("/learn/puzzles/")
    tabs = [Client() for _ in range(4)]
    for tab in tabs:
        tab.cookies = deepcopy(client.cookies)
    cells = [SAFE, MINE, LUCKY, (0, 2)]
    replies = at_once(*map(partial(partial, answer), tabs, [puzzle] * 4, cells))
    [change] = [reply["rating"]["change"] for reply in replies if reply["rating"]["change"]]
    rating = PuzzleRating.objects.get()
    assert (rating.answered, rating.points) == (1, 1500 + change)


def test_throwaway_guests_barely_move_a_puzzle_but_a_settled_account_does(client, puzzle):
    for _ in range(STRANGERS_AN_HOUR + 3):
        assert answer(Client(), puzzle, MINE)["rating"]["change"] < 0
    assert StockPuzzle.objects.get(pk=puzzle.pk).answered == STRANGERS_AN_HOUR
    user = make_user("ada")
    PuzzleRating.objects.create(player=user.player, mu=1500, sigma=100, answered=10)
    client.force_login(user)
    answer(client, puzzle, SAFE)
    assert StockPuzzle.objects.get(pk=puzzle.pk).answered == STRANGERS_AN_HOUR + 1


def test_a_suspended_accounts_open_page_changes_nothing_of_the_account(client, puzzle):
    user = make_user("ada")
    client.force_login(user)
    services.suspend(user=user, until=None, reason="")
    ask(client, puzzle, "answer", SAFE)
    assert not PuzzleAttempt.objects.filter(player__user=user).exists()


@pytest.mark.parametrize(
    ("action", "cell", "words"),
    [
        ("", (), "action is missing"),
        ("open\0", (), "one of answer, nudge, give-up"),
        ("answer", (2,), "y is missing"),
        ("answer", (5, 1), "x must be a whole number from 0 to 4"),
        ("answer", (-1, 1), "x must be"),
        ("answer", (2, "9" * 5000), "y must be"),
        ("answer", (2, "²"), "y must be"),
        ("answer", (2, 0), "Choose a closed one"),
    ],
)
def test_a_bad_answer_is_explained_and_costs_nothing(client, puzzle, action, cell, words):
    response = ask(client, puzzle, action, cell)
    assert response.status_code == 400
    assert words in response.json()["error"]["message"]
    assert not Player.objects.exists()


def test_case_and_spaces_make_no_difference_to_an_answer_or_a_link(client, puzzle):
    assert ask(client, puzzle, "\ufeff Answer\r\n", (" 2", "1 ")).json()["verdict"] == "right"
    page = client.get(f"/learn/puzzles/{puzzle.code.upper()}%20/")
    assert question_on(page)["view"] == POSITION.view


@pytest.mark.parametrize("code", ["abc", "a%00b", "é" * 500])
def test_a_link_to_no_puzzle_says_so(client, code):
    page = client.get(f"/learn/puzzles/{code}/")
    assert (page.status_code, "has no puzzle" in text(page)) == (404, True)
    assert client.post(f"/learn/puzzles/{code}/reply/").json()["error"]["code"] == "not_found"


def test_a_visitor_who_asks_too_fast_must_wait(client, puzzle, monkeypatch):
    monkeypatch.setattr(solving, "ASKS_A_MINUTE", 2)
    client.get("/learn/puzzles/")
    assert [ask(client, puzzle, "nudge").status_code for _ in range(2)] == [200, 429]
    assert ask(Client(), puzzle, "nudge").status_code == 200


@pytest.mark.parametrize("own_answers", [0, 2])
def test_a_guests_puzzles_join_the_account_and_its_export_and_go_with_it(client, own_answers):
    shared, own, guests = shelve([1100, 1200, 1300, 1400])[:3]
    user, elsewhere = make_user("ada"), Client()
    elsewhere.force_login(user)
    points = [answer(elsewhere, each, MINE)["rating"] for each in [shared, own][:own_answers]]
    answer(client, shared, SAFE)
    points = [*points[1:], answer(client, guests, SAFE)["rating"]]
    sign_in(client, "ada")

    rating = ratings.rating_of(user.player)
    assert (rating.answered, rating.solved) == (2 + own_answers, 2)
    assert rating.mu == pytest.approx(sum(each["points"] for each in points) / len(points), abs=1)
    exported = exports.everything(user.player)["puzzles"]
    verdicts = {row["code"]: row["first_verdict"] for row in exported["attempts"]}
    kept = {shared.code: "wrong", own.code: "wrong"} if own_answers else {shared.code: "right"}
    assert verdicts == {**kept, guests.code: "right"}
    assert exported["rating"]["mu"] == rating.mu
    assert client.get("/accounts/export/data.json").json()["puzzles"]["rating"]["solved"] == 2

    services.delete_account(user=user)
    assert not PuzzleAttempt.objects.exists()
    assert not PuzzleRating.objects.exists()
    assert StockPuzzle.objects.count() == 4


def test_an_answer_keeps_a_guest_from_being_purged(client, puzzle):
    ask(client, puzzle, "nudge")
    long_ago = timezone.now() - timedelta(days=20)
    Player.objects.update(last_seen=long_ago)
    answer(client, puzzle, SAFE)
    assert Player.objects.get().last_seen > long_ago
