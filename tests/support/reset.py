"""Lets a server that is shared between tests forget the last one, and rest until the next."""

from django.core.cache import cache
from django.http import HttpResponse

WAKE = "/-/wake"
REST = "/-/rest"


def between_tests(get_response):
    from core import jobs

    # Awake, it would claim the periodic work of tests that have other servers, or none.
    claims = {WAKE: jobs.claim_due_jobs, REST: lambda running: []}

    def middleware(request):
        if request.path not in claims:
            return get_response(request)
        cache.clear()
        jobs.claim_due_jobs = claims[request.path]
        return HttpResponse()

    return middleware
