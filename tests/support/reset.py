"""Lets a server that is shared between tests forget the last one."""

from django.core.cache import cache
from django.http import HttpResponse

PATH = "/-/forget"


def forget_on_request(get_response):
    def middleware(request):
        if request.path != PATH:
            return get_response(request)
        cache.clear()
        return HttpResponse()

    return middleware
