"""Answering a mistake, and when it comes back."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.engine import Board, Game
from learn.engine.position import Puzzle
from learn.mistakes.schedule import TURNS, puzzle_of
from tests.learn.mistakes.support import (
    PAGE,
    blunder,
    examine,
    fall_due,
    one_mistake,
    open_mistake,
    shown,
)


def days_until(mistake):
    return mistake.due_at and round((mistake.due_at - timezone.now()) / timedelta(days=1))


@pytest.mark.parametrize(
    ("showings", "waits"),
    [
        ("right", [None]),
        ("wrong, right, right, right, right", [1, 3, 14, 28, None]),
        ("give-up, right, right, wrong, right", [1, 3, 14, 1, 3]),
        ("nudge right, right, nudge right, right, nudge give-up", [1, 3, 3, 14, 1]),
        ("wrong right, wrong nudge right, right", [1, 1, 3]),
    ],
)
def test_the_first_answer_sets_the_wait_and_it_never_returns_as_it_was(
    client, ada, showings, waits
):
    mistake, found, last_view = one_mistake(client, ada), [], None
    for showing in showings.split(", "):
        fall_due(mistake)
        view = shown(mistake).view
        send = open_mistake(client, mistake)
        for what in showing.split():
            send(what)
        found.append(days_until(mistake))
        assert last_view != view == shown(mistake).view
        last_view = view
    assert found == waits


def test_a_symmetrical_position_still_changes_every_time(client, ada):
    mistake = one_mistake(client, ada)
    assert shown(mistake).view == shown(mistake).turned(4).view
    views = [puzzle_of(mistake, showing).view for showing in range(2 * len(TURNS))]
    assert all(view != views[place - 1] for place, view in enumerate(views) if place)


def test_a_resend_a_second_tab_and_a_reload_count_once(client, ada):
    mistake = one_mistake(client, ada)
    send, other_tab = open_mistake(client, mistake), open_mistake(client, mistake)
    reply, due_at = send("wrong"), mistake.due_at
    assert reply["layout"]
    assert "comes back in a day" in reply["note"]
    assert send("wrong") == reply
    assert other_tab("right")["note"] == open_mistake(client, mistake)("right")["note"]
    assert "does not count" in client.get(mistake.get_absolute_url()).text
    assert (mistake.showings, mistake.due_at) == (1, due_at)

    fall_due(mistake)  # Yesterday's tab is judged as it was turned, and still does not count.
    assert other_tab("right")["verdict"] == "right"
    assert other_tab("nudge")
    assert not mistake.nudged
    assert mistake.showings == 1


def test_a_reload_does_not_forget_a_nudge(client, ada):
    mistake = one_mistake(client, ada)
    open_mistake(client, mistake)("nudge")
    assert "after a nudge" in open_mistake(client, mistake)("right")["note"]
    assert days_until(mistake) == 1


def test_those_that_came_back_go_first_and_the_page_says_when_the_next_does(client, ada):
    older = one_mistake(client, ada)
    blunder(ada, 1)
    examine(client)
    newer = ada.mistakes.exclude(pk=older.pk).get()
    assert client.get(f"{PAGE}next/").url == newer.get_absolute_url()
    assert open_mistake(client, older)("give-up")["nextLabel"] == "Next mistake"
    page = client.get(PAGE)
    assert list(page.context["page"]) == [newer, older]
    assert f'data-until="{timezone.localtime(older.due_at).isoformat()}"' in page.text
    fall_due(older)
    assert client.get(f"{PAGE}next/").url == older.get_absolute_url()
    open_mistake(client, older)("right")
    assert open_mistake(client, newer)("right")["nextLabel"] == "Back to my mistakes"
    assert client.get(f"{PAGE}next/").url == PAGE
    assert list(client.get(PAGE).context["page"]) == [older, newer]


def test_bad_requests_count_for_nothing(client, ada):
    mistake = one_mistake(client, ada)
    url = mistake.get_absolute_url()
    assert client.post(f"{url}1/", {"action": "give-up"}).status_code == 404
    assert client.post(f"{url}0/", {"action": "answer", "x": "\0", "y": 99}).status_code == 400
    assert client.get(f"{url}0/").status_code == client.get(f"{PAGE}examine/").status_code == 405
    for junk in ("", "\0", "-1", "9" * 5_000):
        assert client.get(PAGE, {"game": junk, "page": junk}).context["page"][0] == mistake
    mistake.refresh_from_db()
    assert mistake.showings == 0


def test_a_new_one_opens_as_played_even_if_the_clock_has_stepped_back(client, ada):
    mistake = one_mistake(client, ada)
    ada.mistakes.update(due_at=timezone.now() + timedelta(minutes=1))
    question = client.get(mistake.get_absolute_url()).context["question"]
    assert question["view"] == puzzle_of(mistake, 0).view


def test_a_whole_hard_board_gets_the_width_of_the_page_and_is_never_stood_on_end(ada, client):
    mistake = one_mistake(client, ada)
    assert "long-mistake" not in client.get(mistake.get_absolute_url()).text
    game = Game(Board.from_text("\n".join([".*".ljust(30, "."), *["." * 30] * 15])))
    game.open(29, 15)
    ada.mistakes.update(packed=Puzzle(game.board, game.view()).pack())
    assert 'class="long-mistake"' in client.get(mistake.get_absolute_url()).text
    returns = [puzzle_of(ada.mistakes.get(), showing).board for showing in range(len(TURNS))]
    assert {board.width for board in returns} == {30}
    assert len({board.mines for board in returns}) == 4
