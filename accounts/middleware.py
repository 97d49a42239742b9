"""Tells every request who sent it."""

import weakref
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.utils.functional import SimpleLazyObject

from accounts.access.sign_up import INVITATION_COOKIE
from accounts.cookies.flags import set_cookie
from accounts.cookies.guest import GUEST_COOKIE, read_guest_key, sign_guest_key
from accounts.models import User
from accounts.visitors import SEEN_EVERY, player_of, suspension_notice, visitor_of
from core.private_apis.django_http import when_closed
from core.realtime.consumers import Close, close_sockets

GUEST_COOKIE_AGE = timedelta(days=365)


class VisitorMiddleware:
    """Sets `request.visitor` and the lazy `request.player`, and keeps the guest cookie.

    `request.player` is false, but not `None` itself, for a guest who has no row yet.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        user = request.user
        if isinstance(user, User) and user.is_suspended:
            notice = suspension_notice(user)
            auth.logout(request)
            messages.error(request, notice, fail_silently=True)
        request.visitor = visitor_of(request)  # type: ignore[attr-defined]
        request.player = SimpleLazyObject(lambda: player_of(request))  # type: ignore[attr-defined]
        response = self.get_response(request)
        _keep_guest_cookie(request, response)
        if INVITATION_COOKIE in request.COOKIES and request.user.is_authenticated:
            # It was theirs, and must not let in whoever uses this browser next.
            response.delete_cookie(INVITATION_COOKIE, samesite="Lax")
        for key in request.__dict__.get("_signed_out", ()):
            # Runs once: when the answer has been sent, or is dropped because the client left.
            close = weakref.finalize(response, close_sockets, key, Close.SIGNED_OUT)
            when_closed(response, close)
        return response


def close_sockets_after(request: HttpRequest, key: str) -> None:
    """Close a visitor's sockets once this request's answer has been sent.

    Their other tabs reload at once. Any sooner and they would do it with the old cookies, show
    the old visitor, and could even wipe the new session's cookie.
    """
    request.__dict__.setdefault("_signed_out", []).append(key)


def _keep_guest_cookie(request: HttpRequest, response: HttpResponse) -> None:
    guest_key = visitor_of(request).guest_key
    if guest_key is None:
        # The guest has joined the account: whoever uses this browser next starts afresh.
        if GUEST_COOKIE in request.COOKIES:
            response.delete_cookie(GUEST_COOKIE, samesite="Lax")
        return
    if settings.MEMBERS_ONLY:
        return  # There are no new guests, and an old one's cookie waits for their sign-in.
    if read_guest_key(request.COOKIES, max_age=SEEN_EVERY) == guest_key:
        return
    # A form posted from another site arrives without cookies and is refused; a new key in that
    # answer would cost the guest their games. Feeds and probes need no key either.
    is_page = response.get("Content-Type", "").startswith("text/html")
    if response.status_code >= 400 or (request.method != "POST" and not is_page):
        return
    set_cookie(response, GUEST_COOKIE, sign_guest_key(guest_key), max_age=GUEST_COOKIE_AGE)
    patch_cache_control(response, private=True)
