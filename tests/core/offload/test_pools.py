"""Helpers as real processes, with this one as their worker."""

import asyncio
import os
import signal
import subprocess
import threading
import time

import pytest
from django.core.cache import cache

from core import broadcast
from core.offload import pools
from core.offload.fair_queue import Caller, caller
from core.offload.helpers import process
from core.outages import Cause, Unavailable
from core.ratelimits import allow
from core.refusals import Refusal
from games.engine import Board
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


@pytest.fixture
async def helpers(monkeypatch):
    async def it_does():
        return True

    monkeypatch.setenv("BEACONFIELD_TEST_SERVER", "1")
    monkeypatch.setattr("core.db.probe.database_answers", it_does)
    await process.start_django_helpers()
    yield
    await process.stop_helpers()


@pytest.fixture
async def pool(monkeypatch):
    """Of one helper without Django."""
    monkeypatch.setattr(process, "helpers", [])
    monkeypatch.setattr(pools, "POOLS", {})
    helper = process.Helper("test", niceness=3)
    yield pools.Pool("test", [helper], most_waiting=1, wait_seconds=60)
    await process.stop_helpers()


def refuse():
    raise Refusal("already_running", "Finish it first.", close=4401, running="abc")


class Unpicklable(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def fail_oddly():
    raise Unpicklable("this", "that")


def make_a_lock():
    return threading.Lock()


def announce():
    broadcast.publish("news", {"n": 1})


def wait_for_ever():
    threading.Event().wait()


def wait_aside_for_ever():
    with pools.waiting():
        wait_for_ever()


def ask_the_solver():
    return pools.boards.run_blocking(os.getpid)


def use_the_cache():
    cache.set_many({"from": cache.get_or_set("other", "a helper")})
    missing = object()
    return allow("x", "y", limit=1, seconds=60), cache.get("nothing", missing) is missing


async def from_many(pool, work, count):
    async def one(number):
        caller.set(Caller("somewhere", str(number)))
        return await pool.run(work)

    tasks = [asyncio.ensure_future(one(number)) for number in range(count)]
    await asyncio.sleep(0)
    return tasks


async def test_without_the_launcher_database_work_runs_on_a_thread_here():
    assert await pools.play.run(os.getpid) == os.getpid()


async def test_pages_games_and_solvers_have_a_process_each_and_helpers_share_solvers(helpers):
    pids = [await pool.run(os.getpid) for pool in (pools.play, pools.pages, pools.boards)]
    assert len({os.getpid(), *pids}) == 4
    assert await pools.pages.run(ask_the_solver) == pids[2]


async def test_what_crosses_is_whole_and_what_cannot_cross_fails_alone(helpers):
    import twisted.persisted.styles  # noqa: F401  # It changes pickling.

    first, board = await pools.play.run(os.getpid), Board.from_text("*..\n..*")
    assert await pools.play.run(list, [board]) == [board]
    with pytest.raises(Refusal) as caught:
        await pools.play.run(refuse)
    refusal = caught.value
    assert (refusal.code, refusal.message) == ("already_running", "Finish it first.")
    assert (refusal.close, refusal.details) == (4401, {"running": "abc"})
    assert "in refuse" in refusal.__notes__[0]
    with pytest.raises(RuntimeError, match="this and that"):
        await pools.play.run(fail_oddly)
    with pytest.raises(TypeError, match="cannot pickle"):
        await pools.play.run(make_a_lock)
    with pytest.raises(TypeError, match="missing 1 required"):
        await pools.play.run(repr, Unpicklable("an", "argument"))
    assert await pools.play.run(os.getpid) == first


async def test_broadcasts_and_the_cache_are_the_workers(helpers):
    heard = []
    broadcast.subscribe("news", heard.append)
    try:
        await pools.play.run(announce)
    finally:
        broadcast.unsubscribe("news", heard.append)
    assert heard == [{"n": 1}]
    assert await pools.pages.run(use_the_cache) == (True, True)
    assert await pools.play.run(use_the_cache) == (False, True)
    assert cache.get("from") == "a helper"


async def test_a_full_pool_holds_up_no_other_and_work_that_only_waits_holds_up_none(helpers):
    stuck = await from_many(pools.jobs, wait_for_ever, 8)
    stuck += await from_many(pools.feeds, wait_for_ever, 8)
    stuck += await from_many(pools.pages, wait_aside_for_ever, 8)
    for pool in (pools.play, pools.admission, pools.pages):
        assert await pool.run(abs, -1) == 1
    for task in stuck:
        task.cancel()
    await asyncio.wait(stuck)


async def test_the_solvers_work_outlives_its_helpers_death(pool):
    first = await pool.run(os.getpid)
    assert await pool.run(os.nice, 0) == max(os.nice(0), 0) + 3
    os.kill(first, signal.SIGSTOP)
    again = asyncio.ensure_future(pool.run(os.getpid))
    for _ in range(process.MOST_SILENT_WATCHES + 1):
        await asyncio.sleep(0)
        await process.watch_helpers()
    assert await again not in (first, os.getpid())


async def test_past_its_bound_a_pool_says_that_it_is_busy(pool):
    running, waiting = (asyncio.ensure_future(pool.run(time.sleep, 0.1)) for _ in range(2))
    await asyncio.sleep(0)
    with pytest.raises(Unavailable) as caught:
        await pool.run(os.getpid)
    assert caught.value.cause is Cause.BUSY
    assert await asyncio.gather(running, waiting) == [None, None]


async def test_work_past_its_deadline_is_given_up_and_its_helper_replaced(pool):
    first = await pool.run(os.getpid)
    pool._run_seconds = 0.1
    with pytest.raises(Unavailable):
        await pool.run(time.sleep, 3600)
    pool._run_seconds = 60
    await asyncio.sleep(0.01)
    await process.watch_helpers()
    assert await pool.run(os.getpid) != first


async def test_work_that_nobody_wants_any_more_leaves_the_queue(pool):
    running, gone = asyncio.ensure_future(pool.run(time.sleep, 0.2)), asyncio.Future()
    unwanted = asyncio.ensure_future(pool.run_unless(gone, os.getpid))
    await asyncio.sleep(0)
    gone.set_result(None)
    assert (await unwanted, pool.queue.waiting) == (None, 0)
    await running


@pytest.mark.either_database
def test_helpers_end_with_their_worker(make_site):
    site = make_site()
    [worker], helpers = site.worker_pids(), site.helper_pids()
    assert len(helpers) >= 2
    os.kill(worker, signal.SIGKILL)
    listing = ["ps", "-ww", "-o", "args=", "-p", ",".join(map(str, helpers))]
    wait_until(lambda: b"helpers" not in subprocess.run(listing, capture_output=True).stdout)


def test_a_thread_stops_waiting_for_a_loop_that_has_stopped(monkeypatch):
    loop = asyncio.new_event_loop()
    monkeypatch.setattr(pools, "_loop", loop)

    async def stop_the_server():
        loop.stop()
        await asyncio.Event().wait()

    server = threading.Thread(target=loop.run_forever, daemon=True)
    server.start()
    wait_until(loop.is_running)
    with pytest.raises(Unavailable):
        pools.in_worker(stop_the_server)
    server.join()
    for task in asyncio.all_tasks(loop):
        loop.call_soon(task.cancel)
    loop.call_later(0.01, loop.stop)
    loop.run_forever()
    loop.close()
