import os
import signal
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.utils import timezone

from core import jobs
from core.database import releasing_connection
from core.models import Job
from core.workshop import Workshop
from games.models import Game
from tests.games.support import SMALL, make_player, start
from tests.support.waiting import wait_until

NOTHING = frozenset()


@pytest.fixture
def one_job(monkeypatch, transactional_db):
    monkeypatch.setattr(jobs, "registry", {"sweep": jobs.Periodic(60, print)})


def test_a_due_job_goes_to_just_one_of_many_workers(one_job):
    with ThreadPoolExecutor(6) as pool:
        claims = [pool.submit(releasing_connection, jobs.claim_due_jobs, NOTHING) for _ in range(6)]
    assert [name for claim in claims for name in claim.result()] == ["sweep"]


def test_a_long_job_keeps_its_claim_and_a_dead_workers_claim_lapses(one_job):
    assert jobs.claim_due_jobs(NOTHING) == ["sweep"]
    Job.objects.update(due_at=timezone.now())
    assert jobs.claim_due_jobs(frozenset({"sweep"})) == []
    assert jobs.claim_due_jobs(NOTHING) == []
    Job.objects.update(due_at=timezone.now())
    assert jobs.claim_due_jobs(NOTHING) == ["sweep"]


def test_work_that_fell_due_while_the_site_was_down_is_done_when_it_starts(make_site, site):
    site.stop()
    start(make_player("ada"), SMALL, started_at=timezone.now() - timedelta(days=8))
    Job.objects.update_or_create(name="expire-games", defaults={"due_at": timezone.now()})
    make_site()
    wait_until(lambda: Game.objects.get().status == "abandoned")
    soon = timezone.now() + timedelta(minutes=5)
    wait_until(lambda: Job.objects.get(name="expire-games").due_at > soon)


def test_heavy_work_runs_in_another_process_and_outlives_its_death():
    workshop = Workshop(processes=1, niceness=0)
    try:
        first = workshop.run_blocking(os.getpid)
        assert first != os.getpid()
        os.kill(first, signal.SIGKILL)
        assert workshop.run_blocking(os.getpid) not in (first, os.getpid())
    finally:
        workshop.close()
