"""Periodic work, run by whichever worker claims it first.

A job finds its work in the database, so a run that a crash cut short is made good by the next.
"""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

from django.utils import timezone

from core.clerk.desk import job_in_clerk
from core.database import in_database
from core.models import Job
from core.tasks import spawn

Work = TypeVar("Work", bound=Callable[[], object])

TICK_SECONDS = 0.5
# A claim is renewed at every tick while its job runs, so this is how long a crash delays the job.
LEASE_SECONDS = 10


@dataclass(frozen=True)
class Periodic:
    seconds: float
    work: Callable[[], object]


registry: dict[str, Periodic] = {}
_running_here: set[str] = set()


def periodic(name: str, *, seconds: float) -> Callable[[Work], Work]:
    """Run the function about every `seconds`. Import its module in the app's `ready`."""

    def register(work: Work) -> Work:
        registry[name] = Periodic(seconds, work)
        return work

    return register


def claim_due_jobs(running: frozenset[str]) -> list[str]:
    """Renew the claims on the jobs that this worker is running, and return those that it won."""
    now = timezone.now()
    lease_end = now + timedelta(seconds=LEASE_SECONDS)
    if running:
        Job.objects.filter(name__in=running).update(due_at=lease_end)
    due_at = dict(Job.objects.values_list("name", "due_at"))
    if unknown := registry.keys() - due_at.keys():
        Job.objects.bulk_create([Job(name, now) for name in sorted(unknown)], ignore_conflicts=True)
    return [
        name
        for name in registry.keys() - running
        if due_at.get(name, now) <= now
        and Job.objects.filter(name=name, due_at__lte=now).update(due_at=lease_end)
    ]


def _release(name: str) -> None:
    due_at = timezone.now() + timedelta(seconds=registry[name].seconds)
    Job.objects.filter(name=name).update(due_at=due_at)


# Keeps a renewal from overwriting the date that a finished job has just set.
_bookkeeping = asyncio.Lock()


async def _run(name: str) -> None:
    try:
        await job_in_clerk(registry[name].work)
    finally:
        async with _bookkeeping:
            _running_here.discard(name)
            await in_database(_release, name)


async def run_due_jobs() -> None:
    async with _bookkeeping:
        for name in await in_database(claim_due_jobs, frozenset(_running_here)):
            _running_here.add(name)
            spawn(_run(name))
