"""The pages that a visitor meets behind a proxy that is set up wrongly."""

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from ops.http import proxy_faults
from ops.http.charsets import GetResponse
from ops.http.refusal_page import refusal_page


def known_host(get_response: GetResponse) -> GetResponse:
    """Django would give no cause on the page, and log a traceback for every request."""

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            request.get_host()
        except DisallowedHost:
            return refusal_page(proxy_faults.unknown_host(request.headers.get("host", "")))
        return get_response(request)

    return middleware


def _proxy_fault(request: HttpRequest) -> str | None:
    if request.headers.get("sec-fetch-site", "same-origin") != "same-origin":
        return None  # The browser says that the form was another site's.
    origin, host = request.headers.get("origin", ""), request.get_host()
    if origin == f"https://{host}" and not request.is_secure():
        return proxy_faults.wrong_scheme()
    return proxy_faults.wrong_host(origin, host)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return render(request, "403_csrf.html", {"cause": _proxy_fault(request)}, status=403)
