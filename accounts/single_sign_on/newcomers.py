"""A first sign-in. The site makes nothing until the newcomer has sent a name."""

import hashlib
from datetime import timedelta

from django import forms
from django.conf import settings
from django.core.cache import cache
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.access import sign_up
from accounts.forms import NAME_HELP, bound, name_field
from accounts.models import User
from accounts.repeats import REPEAT_WITHIN, form_id
from accounts.services import clean_name
from accounts.single_sign_on import links
from accounts.single_sign_on.identity import Identity
from accounts.single_sign_on.pages import failure, way_in
from accounts.single_sign_on.provider import Trip
from core.addresses import client_address
from core.private_apis.allauth_accounts import perform_login
from core.ratelimits import allow
from core.refusals import Refusal

TIME_TO_CHOOSE = timedelta(minutes=15)
NAMES_IN_TEN_MINUTES = 600  # From one address, refused ones included.


class NewcomerForm(forms.Form):
    username = name_field(help_text=NAME_HELP)
    username.widget.attrs["autofocus"] = True

    def clean_username(self) -> str:
        return clean_name(self.cleaned_data["username"])


def _key(session_key: str | None, sending: str = "") -> str:
    # In the cache, which forgets: a session would keep a stranger's address for a year.
    return f"newcomer:{hashlib.sha256(repr((session_key, sending)).encode()).hexdigest()}"


def _not_admitted(identity: Identity, ordinary: Refusal) -> Refusal:
    name, email = settings.OIDC_NAME, identity.email
    if not settings.OIDC_DOMAINS:
        reason = f"No account here is linked to that {name} account."
    elif not email:
        reason = f"{name} gave no email address for you, and this site admits people by theirs."
    elif not identity.email_verified:
        reason = f"{name} has not verified your address, {email}."
    else:
        reason = f"Your address, {email}, is not in a domain that this site admits."
    return Refusal("not_admitted", f"{reason} {ordinary.message}")


def welcome(request: HttpRequest, trip: Trip, identity: Identity) -> HttpResponse:
    """Lead to the choice of a name, or raise `Refusal`."""
    if not identity.is_member and (refusal := sign_up.why_not(request)):
        raise _not_admitted(identity, refusal)
    request.session.cycle_key()  # From here on the key is worth an account.
    cache.set(_key(request.session.session_key), (trip, identity), TIME_TO_CHOOSE.total_seconds())
    return redirect("accounts:sso_name")


def sign_in(request: HttpRequest, user: User, trip: Trip, *, is_new: bool = False) -> HttpResponse:
    if not user.is_active:
        refusal = Refusal("inactive", "Your account is deactivated. Ask the site's operator.")
        return failure(request, refusal, trip)
    response: HttpResponse = perform_login(request, user, redirect_url=trip.next, signup=is_new)
    return response


def _account_from(request: HttpRequest, form: NewcomerForm, identity: Identity) -> User | None:
    try:
        if form.is_valid():
            name = form.cleaned_data["username"]
            return links.make_account(request, identity=identity, name=name)
    except IntegrityError:
        form.full_clean()  # Somebody has taken the name since the form checked it.
        if not form.errors:
            raise
    except Refusal as refusal:
        form.add_error(None, refusal.message)
    return links.owner_of(identity)  # Another sending may have made it.


@way_in
def choose_name(request: HttpRequest) -> HttpResponse:
    # The cookie, since a repeat's session was replaced when the first sending signed in.
    session_key = request.COOKIES.get(settings.SESSION_COOKIE_NAME)
    waiting, sent = _key(session_key), _key(session_key, form_id(request))
    if request.user.is_authenticated:
        return redirect("account_login")  # It sends on whoever is signed in.
    if not (newcomer := cache.get(waiting) or cache.get(sent)):
        lapsed = "The time to choose a name has run out, or you chose one in another tab."
        return failure(request, Refusal("state", lapsed))
    trip, identity = newcomer
    form = NewcomerForm(bound(request))
    context = {"form": form, "identity": identity, "trip": trip}
    page = "accounts/single_sign_on/name.html"
    if not form.is_bound:
        form.initial["username"] = identity.suggested_name()
        return render(request, page, context)
    if not allow("sso-name", client_address(request), limit=NAMES_IN_TEN_MINUTES, seconds=600):
        wait = "Too many sign-ups from your network. Wait 10 minutes, then try again."
        context |= {"form": NewcomerForm(initial=request.POST.dict()), "refusal": wait}
        return render(request, page, context, status=429)
    if (user := _account_from(request, form, identity)) is None:
        return render(request, page, context)
    if form_id(request):
        cache.add(sent, newcomer, REPEAT_WITHIN.total_seconds())
    cache.delete(waiting)
    return sign_in(request, user, trip, is_new=user.last_login is None)
