"""The clerk as a real process, asked from this one."""

import asyncio
import os
import signal
import subprocess
import threading

import pytest

from core import broadcast
from core.clerk import desk
from core.refusals import Refusal
from games.engine import Board
from tests.support.server import PROJECT
from tests.support.waiting import wait_until


@pytest.fixture
async def clerk(monkeypatch):
    monkeypatch.setenv("BEACONFIELD_TEST_SERVER", "1")
    monkeypatch.setenv("PYTHONPATH", str(PROJECT))
    await desk.start()
    assert await desk.in_clerk(os.getpid) != os.getpid()
    yield
    await desk.stop()


def refuse():
    raise Refusal("already_running", "Finish it first.", close=4401, running="abc")


class Unpicklable(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def fail_oddly():
    raise Unpicklable("this", "that")


def make_a_lock():
    return threading.Lock()


def wait_for_ever():
    threading.Event().wait()


def announce():
    broadcast.publish("news", {"n": 1})


async def test_work_runs_here_while_there_is_no_clerk(clerk):
    await desk.stop()
    assert await desk.in_clerk(os.getpid) == os.getpid()


async def test_a_board_crosses_whole_although_twisted_has_changed_pickling(clerk):
    import twisted.persisted.styles  # noqa: F401

    board = Board.from_text("*..\n..*")
    assert await desk.in_clerk(list, [board]) == [board]


async def test_a_refusal_crosses_whole(clerk):
    with pytest.raises(Refusal) as caught:
        await desk.in_clerk(refuse)
    refusal = caught.value
    assert (refusal.code, refusal.message) == ("already_running", "Finish it first.")
    assert (refusal.close, refusal.details) == (4401, {"running": "abc"})
    assert "in refuse" in refusal.__notes__[0]


async def test_what_cannot_cross_fails_alone(clerk):
    first = await desk.in_clerk(os.getpid)
    with pytest.raises(RuntimeError, match="this and that"):
        await desk.in_clerk(fail_oddly)
    with pytest.raises(TypeError, match="cannot pickle"):
        await desk.in_clerk(make_a_lock)
    with pytest.raises(TypeError, match="missing 1 required"):
        await desk.in_clerk(repr, Unpicklable("an", "argument"))
    assert await desk.in_clerk(os.getpid) == first


async def test_a_broadcast_is_heard_before_the_answer(clerk):
    heard = []
    broadcast.subscribe("news", heard.append)
    try:
        await desk.in_clerk(announce)
    finally:
        broadcast.unsubscribe("news", heard.append)
    assert heard == [{"n": 1}]


async def test_jobs_that_never_end_hold_up_neither_a_player_nor_the_stop(clerk):
    jobs = [asyncio.ensure_future(desk.job_in_clerk(wait_for_ever)) for _ in range(8)]
    await asyncio.sleep(0)
    assert await desk.in_clerk(abs, -1) == 1
    await desk.stop()
    await asyncio.wait(jobs)
    assert all(job.cancelled() for job in jobs)


def test_a_clerk_ends_with_its_worker(make_site):
    site = make_site()
    [worker], [clerk] = site.worker_pids(), site.clerk_pids()
    os.kill(worker, signal.SIGKILL)
    listing = ["ps", "-ww", "-o", "args=", "-p", str(clerk)]
    wait_until(lambda: b"clerk" not in subprocess.run(listing, capture_output=True).stdout)
