"""A link that lets somebody in must not be a sign-in's `next`, which the session stores.

So its page leaves its path in a cookie, and the way back is a route with no token.
"""

import re
from datetime import timedelta
from urllib.parse import unquote, urlsplit

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.encoding import escape_uri_path
from django.views.decorators.cache import never_cache

from accounts.cookies.flags import set_cookie

LINK_COOKIE = "link"
HELD_FOR = timedelta(hours=1)
_LINK = re.compile(r"/(invite|welcome|setup)/([^/]+)")


def without_token(url: str) -> str:
    return reverse("accounts:held_link") if _LINK.match(urlsplit(url).path) else url


def hold(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    """Have the browser keep the link whose page this is, until it is led back there."""
    set_cookie(response, LINK_COOKIE, escape_uri_path(request.path), max_age=HELD_FOR)
    return response


def held_token(request: HttpRequest, kind: str) -> str:
    found = _LINK.match(request.COOKIES.get(LINK_COOKIE, ""))
    return unquote(found[2]) if found and found[1] == kind else ""


@login_not_required
@never_cache
def go_back(request: HttpRequest) -> HttpResponse:
    path = request.COOKIES.get(LINK_COOKIE, "")
    response = redirect(path if _LINK.match(path) and path.isprintable() else "play")
    response.delete_cookie(LINK_COOKIE, samesite="Lax")
    return response
