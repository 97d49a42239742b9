"""Where passwords count, and what stands in for one where they do not."""

import time
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from allauth.core.exceptions import ReauthenticationRequired
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.models import User
from accounts.single_sign_on.provider import FRESH_FOR
from core.private_apis.allauth_openid import drop_suspended_request

_PROVED_AT = "proved_to_provider_at"

View = Callable[..., Any]


def uses_password(user: User) -> bool:
    return user.has_usable_password() and not settings.OIDC_ONLY


def note_proof(request: HttpRequest) -> None:
    request.session[_PROVED_AT] = time.time()
    # They return to the page. A form that waited, such as a deletion, is never sent for them.
    drop_suspended_request(request)


def has_just_proved(request: HttpRequest) -> bool:
    age: float = time.time() - request.session.get(_PROVED_AT, 0)
    return 0 <= age < FRESH_FOR.total_seconds()


def proved_by_provider(request: HttpRequest, user: User) -> bool:
    """Return False if the page must ask for the password.

    An account that has none to give goes to its provider first, by way of allauth's middleware.
    """
    if uses_password(user):
        return False
    if not has_just_proved(request):
        raise ReauthenticationRequired
    return True


def passwords_are_off(request: HttpRequest) -> HttpResponse:
    page = "accounts/single_sign_on/no_passwords.html"
    return render(request, page, status=HTTPStatus.FORBIDDEN)


def needs_passwords(view: View) -> View:
    """Turn a page off, whatever the method, where the provider is the only way in."""

    @wraps(view)
    def page(request: HttpRequest, **kwargs: Any) -> Any:
        return passwords_are_off(request) if settings.OIDC_ONLY else view(request, **kwargs)

    return page
