import re
from hashlib import sha256

import pytest
from django.test import Client
from django.urls import reverse

from accounts import exports, services
from accounts.models import Player
from games import admission
from learn import solving
from learn.course import boards
from learn.course.lessons import LESSONS
from learn.course.progress import finished_lessons
from learn.engine.lessons import explaining
from learn.models import LessonProgress
from tests.accounts.support import at_once, make_user, sign_in, text
from tests.learn.course.support import (
    board_of,
    closed_cells,
    open_board,
    play,
    right_cells,
    right_moves,
    solve,
)

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def same_boards_each_run(monkeypatch):
    monkeypatch.setattr(boards, "salted_hmac", lambda _, text, **__: sha256(text[-2:].encode()))


def solved(slug):
    return sum(LessonProgress.objects.filter(lesson=slug).values_list("solved", flat=True))


def take(client, slug, many):
    for _ in range(many):
        reply = solve(client, open_board(client, slug))
    return reply


def upcoming(client):
    return re.search(r"<h2>(.*?)</h2>", text(client.get("/learn/")))[1]


@pytest.mark.parametrize("slug", LESSONS)
def test_a_guest_plays_a_lesson_to_its_end_on_boards_dealt_ahead(client, slug):
    lesson, views = LESSONS[slug], set()
    assert lesson.idea[0] in text(client.get(f"/learn/{slug}/"))
    assert client.get(f"/learn/{slug}/done/").url == f"/learn/{slug}/"
    question = open_board(client, slug)
    assert not Player.objects.exists()
    for done, kind in enumerate(lesson.kinds, 1):
        assert board_of(question).kind == kind
        views.add(question["view"])
        reply = solve(client, question)
        assert (reply["verdict"], reply["solved"]) == ("right", done)
        assert reply["upcoming"] == question["upcoming"]
        if done < lesson.boards:
            question = client.post(f"/learn/{slug}/deal/", question["upcoming"]).json()
    assert len(views) > 1
    assert finished_lessons(Player.objects.get()) == {slug}
    page = text(client.get(reply["nextUrl"]))
    assert all(f"/learn/puzzles/?pattern={each}" in page for each in lesson.techniques)
    assert ("Play a whole board" in page) == bool(
        {"1-1", "1-2", "chain", "mine-count"} & set(lesson.techniques)
    )


def test_a_reload_keeps_a_visitors_own_board_and_a_repeat_counts_once(client, monkeypatch):
    monkeypatch.undo()
    question = open_board(client, "one-one")
    assert open_board(client, "one-one") == question
    assert open_board(Client(), "one-one")["url"] != question["url"]
    assert solve(client, question) == solve(client, question)
    assert solved("one-one") == 1
    assert open_board(client, "one-one")["view"] != question["view"]


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_two_tabs_at_once_count_once(client):
    question = open_board(client, "lone-one")
    first, second = at_once(*[lambda: solve(client, question)] * 2)
    assert (first, solved("lone-one")) == (second, 1)


def test_an_answer_makes_a_guest_only_within_the_addresss_limit(client, monkeypatch):
    monkeypatch.setattr(admission, "NEW_GUESTS_AN_HOUR", 1)
    take(client, "lone-one", 2)
    assert "Too many new guests" in take(Client(), "lone-one", 1)["error"]["message"]
    assert (Player.objects.count(), solved("lone-one")) == (1, 2)


def test_an_account_that_is_deleted_during_an_answer_is_told_so(client, monkeypatch):
    client.force_login(user := make_user("ada"))
    respond = solving.respond

    def delete_and_respond(*arguments):
        services.delete_account(user=user)
        return respond(*arguments)

    monkeypatch.setattr(solving, "respond", delete_and_respond)
    assert take(client, "lone-one", 1)["error"]["message"] == "This account is gone."
    assert not Player.objects.exists()


def test_a_lucky_cell_is_refuted_and_its_board_stays_but_no_longer_counts(client):
    question = open_board(client, "corners")
    puzzle = board_of(question).puzzle
    lucky = min(closed_cells(puzzle) - puzzle.safe - puzzle.board.mines)
    reply = play(client, question, [("open", *lucky)])
    assert (reply["verdict"], list(lucky) in reply["layout"]) == ("wrong", True)
    assert open_board(client, "corners")["view"] == question["view"]
    reply = solve(client, question)
    assert (reply["verdict"], reply["solved"]) == ("right", 0)
    assert board_of(open_board(client, "corners")).kind == board_of(question).kind


@pytest.mark.parametrize("slug", ["one-two", "chording", "fifty-fifty", "saving-clicks"])
def test_giving_up_shows_steps_and_leads_to_another_board(client, slug):
    question = open_board(client, slug)
    reply = client.post(question["url"], {"action": " Give-Up "}).json()
    assert reply["proof"]["steps"]
    assert reply["nextUrl"] == f"/learn/{slug}/boards/"
    solve(client, question)
    assert solved(slug) == 0


@pytest.mark.parametrize("slug", ["guessing", "fifty-fifty"])
def test_a_guess_is_judged_by_the_choice_and_never_by_luck(client, slug):
    question = open_board(client, slug)
    board = board_of(question)
    assert client.post(question["url"], {"action": "nudge"}).json()["numbers"]
    assert not LessonProgress.objects.exists()
    for cell in closed_cells(board.puzzle):
        reply = play(client, question, [("open", *cell)])
        assert (reply["verdict"] == "right") == (cell in right_cells(board))
        assert reply["proof"]["steps"]


def test_chording_asks_for_a_chord_and_refutes_a_wrong_beacon(client):
    take(client, "chording", 1)
    question = open_board(client, "chording")
    board = board_of(question)
    _, chord = right_moves(board)
    safe = min(explaining.first_chord(board.puzzle).steps[-1].safe)
    for move, words in ((("open", *safe), "asks for a chord"), (chord, "all its beacons")):
        reply = play(client, question, [move])
        assert (reply["verdict"], reply["view"]) == (None, question["view"])
        assert words in reply["text"]
    reply = play(client, question, [("beacon", *safe), chord])
    assert (reply["verdict"], reply["cell"] in reply["layout"]) == ("wrong", True)


def test_clicks_over_par_or_on_a_mine_may_be_tried_again(client):
    question = open_board(client, "saving-clicks")
    puzzle = board_of(question).puzzle
    one_by_one = [("open", *cell) for cell in closed_cells(puzzle) - puzzle.board.mines]
    assert f"can be done in {question['par']}." in play(client, question, one_by_one)["text"]
    assert "a mine" in play(client, question, [("open", *min(puzzle.board.mines))])["text"]
    assert solve(client, question)["solved"] == 1


def test_the_course_goes_on_from_the_furthest_lesson(client):
    assert upcoming(client) == LESSONS["lone-one"].title
    take(client, "known-mines", 1)
    assert upcoming(client) == LESSONS["known-mines"].title
    take(client, "known-mines", 2)
    assert upcoming(client) == LESSONS["one-one"].title
    assert take(client, "known-mines", 1)["solved"] == 1
    assert "Done" in text(client.get("/learn/known-mines/boards/"))
    assert "Done" not in text(client.get("/learn/one-one/boards/"))
    course = client.get("/learn/")
    assert "1 of 15 lessons done" in text(course)
    assert f'href="{reverse("account_signup")}?next=/learn/"' in course.text


def test_the_best_of_guest_and_account_is_kept_exported_and_deleted(client):
    user, own = make_user("ada"), Client()
    own.force_login(user)
    for browser, slug, many in (
        (own, "lone-one", 3),
        (own, "known-mines", 1),
        (client, "lone-one", 1),
        (client, "known-mines", 3),
        (client, "one-one", 1),
    ):
        take(browser, slug, many)
    sign_in(client, "ada")
    assert finished_lessons(user.player) == {"lone-one", "known-mines"}
    exported = exports.everything(user.player)["course"]
    assert {row["lesson"]: row["boards_solved"] for row in exported} == {
        "known-mines": 3,
        "lone-one": 3,
        "one-one": 1,
    }
    services.delete_account(user=user)
    assert not LessonProgress.objects.exists()


@pytest.mark.parametrize(
    ("slug", "fields", "cause"),
    [
        ("chording", {"moves": "dance.1.1"}, "'dance.1.1' is not a move"),
        ("chording", {"moves": "open.9.9"}, "(9, 9)"),
        ("chording", {"moves": "open.1.\0"}, "is not a move"),
        ("chording", {"moves": "hint"}, "no hints"),
        ("chording", {"moves": "open.1.1," * 300}, "at most 200 moves"),
        ("chording", {"action": "nudge"}, "answer, give-up"),
        ("lone-one", {"action": "answer", "x": "9", "y": "0"}, "x must be"),
    ],
)
def test_a_bad_answer_is_refused_with_its_cause(client, slug, fields, cause):
    response = client.post(open_board(client, slug)["url"], fields)
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]


def test_a_board_counts_only_in_its_own_lesson(client):
    url = open_board(client, "lone-one")["url"]
    for other in (url.replace("lone-one", "chains"), f"{url}%00", url.partition("?")[0]):
        assert "not a board of this lesson" in client.post(other, {"action": "nudge"}).text
    assert client.get("/learn/no-such-lesson/").status_code == 404
    assert client.post("/learn/lone-one/deal/", {"number": -1, "solved": 0}).status_code == 400


def test_dealing_has_a_limit(client, monkeypatch):
    monkeypatch.setattr(boards, "DEALS_A_MINUTE", 1)
    assert [client.get("/learn/lone-one/boards/").status_code for _ in "12"] == [200, 429]
    assert client.post("/learn/lone-one/deal/", {"number": 1, "solved": 0}).status_code == 429
