"""allauth's WebAuthn ceremonies, without its pages.

Those keep one challenge in the session, for as long as the session lasts: a second tab would spoil
the first, and a stranger's click would store a session. They also make a key a second factor, with
backup codes.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.internal.flows.login import AUTHENTICATION_METHODS_SESSION_KEY
from allauth.account.models import Login
from allauth.mfa import signals
from allauth.mfa.models import Authenticator
from allauth.mfa.webauthn.forms import AddWebAuthnForm, LoginWebAuthnForm
from allauth.mfa.webauthn.internal import auth, flows
from django.contrib import messages
from django.http import HttpRequest, HttpResponse

__all__ = ["AddWebAuthnForm", "LoginWebAuthnForm"]

Json = dict[str, Any]


def begin(user: Any = None) -> tuple[Json, Json]:
    """Return the browser's options and the server's state: to add a user's key, or to sign in."""
    options = auth.begin_registration(user, True) if user else auth.begin_authentication()
    state = auth.get_state()
    auth.clear_state()
    return options, state


@contextmanager
def answering(state: Json) -> Iterator[None]:
    """Inside this, the forms check an answer against the state that `begin` gave."""
    auth.set_state(state)
    try:
        yield
    finally:
        auth.clear_state()


def add(request: HttpRequest, *, name: str, credential: Json) -> None:
    key = auth.WebAuthn.add(request.user, name, credential).instance
    signals.authenticator_added.send(
        sender=Authenticator, request=request, user=request.user, authenticator=key
    )
    adapter = get_adapter(request)
    adapter.add_message(request, messages.SUCCESS, "mfa/messages/webauthn_added.txt")
    adapter.send_notification_mail("mfa/email/webauthn_added", request.user)


def remove(request: HttpRequest, key: Authenticator) -> None:
    flows.remove_authenticator(request, key)


def sign_in(request: HttpRequest, key: Authenticator, *, redirect_url: str) -> HttpResponse:
    """Go through every step of a sign-in but the second factor: the device's lock was one."""
    request.__dict__["_by_passkey"] = True
    login = Login(user=key.user, redirect_url=redirect_url or None)
    response: HttpResponse = flows.perform_passwordless_login(request, key, login)
    return response


def forget_earlier_use(request: HttpRequest) -> None:
    """A passkey's sign-in that was refused or given up would spare a later one its code."""
    if "_by_passkey" not in request.__dict__:
        records = request.session.get(AUTHENTICATION_METHODS_SESSION_KEY, [])
        if any(record.get("passwordless") for record in records):
            others = [record for record in records if not record.get("passwordless")]
            request.session[AUTHENTICATION_METHODS_SESSION_KEY] = others
