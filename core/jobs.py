"""Periodic work, run by whichever worker claims it first.

A job finds its work in the database, so a run that a crash cut short is made good by the next.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TypeVar

from django.utils import timezone

from core.asyncio_tasks import spawn
from core.models import Job
from core.offload import pools
from core.offload.fair_queue import Caller, caller

Work = TypeVar("Work", bound=Callable[[], object])

TICK_SECONDS = 0.5
# A lease is renewed at every tick while its job runs, so this is how long a crash delays the job.
LEASE_SECONDS = 10
CLOCKS_MAY_DIFFER = timedelta(seconds=1)
# Parallel jobs share the pages' helper, so they are put off while pages wait, this long at most.
PUT_OFF_SECONDS = 15


@dataclass(frozen=True)
class Periodic:
    seconds: float
    work: Callable[[], object]
    in_parallel: bool = False


registry: dict[str, Periodic] = {}

_OWNER = secrets.token_hex(8)
_running_here: set[str] = set()
# Keeps a renewal from overwriting the date that a finished job has just set.
_bookkeeping = asyncio.Lock()
# Other workers' leases as last seen, and since when they have stood so.
_leases_seen: dict[str, tuple[tuple[str, datetime], float]] = {}
_no_page_waited_at = time.monotonic()


def periodic(name: str, *, seconds: float, in_parallel: bool = False) -> Callable[[Work], Work]:
    """Run the function about every `seconds`, and at least once. It goes in an app's `jobs.py`.

    With `in_parallel`, every worker runs several copies, and the function must claim its own rows.
    """

    def register(work: Work) -> Work:
        registry[name] = Periodic(seconds, work, in_parallel)
        return work

    return register


def _lease_has_lapsed(job: Job) -> bool:
    """By watching it go unrenewed, since a stepped clock would call a live one over."""
    lease = job.owner, job.due_at
    if job.name not in _leases_seen or _leases_seen[job.name][0] != lease:
        _leases_seen[job.name] = lease, time.monotonic()
    return time.monotonic() - _leases_seen[job.name][1] >= LEASE_SECONDS


def _is_free(job: Job, owner: str, seconds: float) -> bool:
    if job.owner:
        return job.owner == owner or _lease_has_lapsed(job)
    # Nothing is put off for longer than its interval, unless the clock has been stepped back.
    wait = job.due_at - timezone.now()
    return not timedelta() < wait <= timedelta(seconds=seconds) + CLOCKS_MAY_DIFFER


def claim_due_jobs(
    owner: str, intervals: Mapping[str, float], running: frozenset[str]
) -> list[str]:
    """Renew the owner's leases on the jobs that it is running, and return those that it won."""
    now = timezone.now()
    lease_end = now + timedelta(seconds=LEASE_SECONDS)
    if running:
        Job.objects.filter(name__in=running, owner=owner).update(due_at=lease_end)
    jobs = {job.name: job for job in Job.objects.all()}
    if unknown := [Job(name=name, due_at=now) for name in sorted(intervals.keys() - jobs.keys())]:
        Job.objects.bulk_create(unknown, ignore_conflicts=True)
        jobs |= {job.name: job for job in unknown}
    return [
        job.name
        for job in (jobs[name] for name in intervals.keys() - running)
        if _is_free(job, owner, intervals[job.name])
        and Job.objects.filter(name=job.name, owner=job.owner, due_at=job.due_at).update(
            owner=owner, due_at=lease_end
        )
    ]


def release_job(owner: str, name: str, seconds: float) -> None:
    due_at = timezone.now() + timedelta(seconds=seconds)
    Job.objects.filter(name=name, owner=owner).update(owner="", due_at=due_at)


def _perform(work: Callable[[], object]) -> None:
    work()  # What it returns need not be picklable.


async def _run(name: str, job: Periodic) -> None:
    caller.set(Caller("jobs", name))
    try:
        await pools.jobs.run(_perform, job.work)
    finally:
        async with _bookkeeping:
            _running_here.discard(name)
            await pools.play.run(release_job, _OWNER, name, job.seconds)


async def _run_a_copy(job: Periodic, copy: str) -> None:
    caller.set(Caller("jobs", copy))
    try:
        await pools.parallel_jobs.run(_perform, job.work)
    finally:
        await asyncio.sleep(job.seconds - TICK_SECONDS)  # The rest is the wait for a tick.
        _running_here.discard(copy)


def _copies_to_run() -> int:
    global _no_page_waited_at
    if not pools.pages.queue.waiting:
        _no_page_waited_at = time.monotonic()
    elif time.monotonic() - _no_page_waited_at < PUT_OFF_SECONDS:
        return 0
    return pools.parallel_jobs.queue.places


async def run_due_jobs() -> None:
    jobs, copies = dict(registry), _copies_to_run()
    for name, job in jobs.items():
        for number in range(copies if job.in_parallel else 0):
            if (copy := f"{name} {number}") not in _running_here:
                _running_here.add(copy)
                spawn(_run_a_copy(job, copy))
    intervals = {name: job.seconds for name, job in jobs.items() if not job.in_parallel}
    if not intervals:
        return
    async with _bookkeeping:
        running = frozenset(_running_here & intervals.keys())
        for name in await pools.play.run(claim_due_jobs, _OWNER, intervals, running):
            _running_here.add(name)
            spawn(_run(name, jobs[name]))
