"""The trainer never stands in the way of a first click or a hint."""

import pytest
from asgiref.sync import async_to_sync

from accounts.visitors import Visitor
from core.offload import pools
from core.offload.fair_queue import caller
from learn.modes import LessonBoard
from tests.games.support import make_player
from tests.learn.course.support import open_board, solve
from tests.learn.mistakes.support import one_mistake, open_mistake
from tests.learn.puzzles.support import question_on
from tests.replays.support import client_of

pytestmark = pytest.mark.django_db


@pytest.fixture
def calls(monkeypatch):
    """Do the solver's work here, and list the name, the pool and the caller of each piece."""
    made = []

    def run_blocking(pool, work, *arguments):
        made.append((work.__name__, pool.name, caller.get()))
        return work(*arguments)

    async def run(pool, work, *arguments):
        is_a_count = pool is pools.admission
        return work(*arguments) if is_a_count else run_blocking(pool, work, *arguments)

    monkeypatch.setattr(pools.Pool, "run_blocking", run_blocking)
    monkeypatch.setattr(pools.Pool, "run", run)
    return made


def test_its_solver_work_waits_with_the_reviews(client, calls):
    client.force_login((ada := make_player("ada")).user)
    client.post(question_on(client.get("/learn/puzzles/"))["url"], {"action": "nudge"})
    solve(client, open_board(client, "lone-one"))
    open_mistake(client, one_mistake(client, ada))("right")
    async_to_sync(LessonBoard().deal)(Visitor(ada.user_id), {"technique": "1-1", "x": 0, "y": 0})
    names = ["make_measured", "judge", "deal", "examine", "board_that_needs"]
    assert {call[:2] for call in calls} == {(name, "reviews") for name in names}


def test_all_examining_is_one_callers_and_so_leaves_a_place_free(calls):
    for player in map(make_player, ("ada", "bob")):
        one_mistake(client_of(player), player)
    first, second = calls
    assert first == second
