"""Where a visitor goes back to when they are done with an account page."""

from urllib.parse import urlsplit

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode

from accounts.held_links import without_token


def is_on_this_site(request: HttpRequest, url: str) -> bool:
    """Say whether a redirect may go there. A bare word may not: it would be read as a view name."""
    return (
        url.startswith(("/", "http://", "https://"))
        and url.isprintable()
        and url_has_allowed_host_and_scheme(url, {request.get_host()})
    )


def return_path(request: HttpRequest) -> str:
    """Return `next`, or else the page of this site that the visitor came from, or else ""."""
    asked = request.POST.get("next") or request.GET.get("next", "")
    if is_on_this_site(request, asked):
        return without_token(asked)
    referrer = request.headers.get("referer", "")
    if not is_on_this_site(request, referrer):
        return ""
    path = urlsplit(referrer)._replace(scheme="", netloc="").geturl()
    is_account_page = path.startswith(reverse("accounts:home"))
    return without_token(path) if is_on_this_site(request, path) and not is_account_page else ""


def next_query(request: HttpRequest) -> str:
    """Carry the way back along a link to another account page."""
    path = return_path(request)
    return f"?{urlencode({'next': path})}" if path else ""
