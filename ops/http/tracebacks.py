"""Django's traceback page, for a developer at this machine and for nobody else."""

import sys
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseServerError
from django.views.debug import ExceptionReporter

from core.addresses import client_address


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False


def may_see_traceback(request: HttpRequest) -> bool:
    """A proxy connects from loopback too, as does a page whose name was pointed at 127.0.0.1."""
    if not settings.SHOW_TRACEBACKS or getattr(request, "scope", {}).get("forwarded"):
        return False
    addresses = filter(None, (f"//{request.get_host()}", settings.SITE_URL))
    hosts = [client_address(request), *(urlsplit(address).hostname for address in addresses)]
    return all(map(_is_loopback, hosts))


def traceback_page(request: HttpRequest) -> HttpResponse:
    response = HttpResponseServerError(
        ExceptionReporter(request, *sys.exc_info()).get_traceback_html()
    )
    # Its style and script are inline.
    response["Content-Security-Policy"] = "default-src 'unsafe-inline'; frame-ancestors 'none'"
    return response
