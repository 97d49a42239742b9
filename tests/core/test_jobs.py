from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone

from core import jobs
from core.db.connections import releasing_connection
from core.models import Job
from core.offload import pools
from games.models import Game
from tests.games.support import SMALL, make_player, start
from tests.support.waiting import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def _no_lease_seen(monkeypatch):
    monkeypatch.setattr(jobs, "_leases_seen", {})


def claim(owner, *running):
    return jobs.claim_due_jobs(owner, {"sweep": 60}, frozenset(running))


def let_lease_lapse(monkeypatch):
    later = jobs.time.monotonic() + jobs.LEASE_SECONDS
    monkeypatch.setattr(jobs, "time", type("Clock", (), {"monotonic": lambda: later}))


def test_a_due_job_goes_to_just_one_of_many_workers():
    with ThreadPoolExecutor(6) as pool:
        claims = [pool.submit(releasing_connection, claim, f"worker {n}") for n in range(6)]
    assert [name for won in claims for name in won.result()] == ["sweep"]


def test_a_long_job_keeps_its_lease_and_a_dead_workers_lease_lapses(monkeypatch):
    assert (claim("one"), claim("two")) == (["sweep"], [])
    let_lease_lapse(monkeypatch)
    assert (claim("one", "sweep"), claim("two")) == ([], [])
    let_lease_lapse(monkeypatch)
    assert claim("two") == ["sweep"]


def test_a_worker_that_lost_its_lease_neither_renews_nor_releases_its_successors(monkeypatch):
    claim("one"), claim("two")
    let_lease_lapse(monkeypatch)
    claim("two")
    lease = Job.objects.values().get()
    claim("one", "sweep")
    jobs.release_job("one", "sweep", 60)
    assert Job.objects.values().get() == lease
    assert lease["owner"] == "two"


def test_a_step_of_the_clock_neither_puts_a_job_off_nor_ends_a_live_lease():
    claim("one")
    Job.objects.update(due_at=timezone.now() - timedelta(hours=1))
    assert claim("two") == []
    jobs.release_job("one", "sweep", 60)
    assert claim("two") == []
    Job.objects.update(due_at=timezone.now() + timedelta(hours=1))
    assert claim("two") == ["sweep"]


@pytest.mark.either_database
def test_work_that_fell_due_while_the_site_was_down_is_done_when_it_starts(make_site, site):
    site.stop()
    start(make_player("ada"), SMALL, started_at=timezone.now() - timedelta(days=8))
    Job.objects.update_or_create(
        name="expire-games", defaults={"due_at": timezone.now(), "owner": ""}
    )
    make_site()
    wait_until(lambda: Game.objects.get().status == "abandoned")
    soon = timezone.now() + timedelta(minutes=5)
    wait_until(lambda: Job.objects.get(name="expire-games").due_at > soon)


def test_parallel_jobs_are_put_off_while_pages_wait_but_not_for_good(monkeypatch):
    assert jobs._copies_to_run() == 2
    monkeypatch.setattr(pools.pages.queue, "waiting", 1)
    assert jobs._copies_to_run() == 0
    monkeypatch.setattr(jobs, "_no_page_waited_at", jobs.time.monotonic() - jobs.PUT_OFF_SECONDS)
    assert jobs._copies_to_run() == 2
