"""Lets a server that is shared between tests forget the last one, and rest until the next."""

import asyncio

from django.core.cache import cache
from django.http import HttpResponse

WAKE = "/-/wake"
REST = "/-/rest"

# Each test empties the timetable, so a rarer job would run at the start of each, on no rows.
RAREST_JOB_SECONDS = 60

_resting = {}


async def _set_awake(awake):
    """Awake, it would claim the periodic work of tests that have other servers, or none."""
    from branding import current
    from core import jobs
    from core.realtime import quotas

    _resting.update(jobs.registry)
    jobs.registry.clear()
    for name, job in tuple(_resting.items()):
        if awake and job.seconds <= RAREST_JOB_SECONDS:
            jobs.registry[name] = _resting.pop(name)
    quotas._quotas.clear()
    current.remember(current.DEFAULT)
    # A job that is under way would write into the next test's tables.
    for _ in range(250):
        if not jobs._running_here & _resting.keys():
            break
        await asyncio.sleep(0.02)


def between_tests(get_response):
    from branding import current
    from core.offload.pools import in_worker

    def middleware(request):
        if request.path not in (WAKE, REST):
            return get_response(request)
        cache.clear()
        current.remember(current.DEFAULT)
        in_worker(_set_awake, request.path == WAKE)
        return HttpResponse()

    return middleware
