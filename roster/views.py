"""The page behind a one-time link."""

from http import HTTPStatus

from allauth.account import signals
from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from accounts.auth.views import renew_recovery_code
from accounts.cookies.guest import GUEST_COOKIE, read_guest_key
from accounts.forms import bound
from accounts.models import User
from accounts.repeats import form_id
from accounts.visitors import Visitor, find_player, suspension_notice
from core.addresses import client_address
from core.private_apis.allauth_accounts import perform_login
from core.ratelimits import allow
from roster import links
from roster.forms import WelcomeForm
from roster.models import Kind, SignInLink, State

# In five minutes. A year group of 300 may open their links together, from one address.
VISITS_BY_ADDRESS = 3000
TRIES_BY_LINK = 30


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
# Signing in changes the CSRF token, and a second tab should hear that the link is used, not that
# its form has expired. Whatever changes anything is protected below.
@csrf_exempt
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if settings.OIDC_ONLY:
        return _refuse(request, "no_passwords", HTTPStatus.FORBIDDEN, notice=links.NO_PASSWORDS)
    if not allow("welcome", client_address(request), limit=VISITS_BY_ADDRESS, seconds=300):
        return _refuse(request, "too_many", HTTPStatus.TOO_MANY_REQUESTS)
    if (link := links.find(token)) is None:
        return _refuse(request, "unknown", HTTPStatus.NOT_FOUND)
    if link.state is State.LIVE:
        if link.user.is_suspended:
            notice = suspension_notice(link.user)
            return _refuse(request, "suspended", HTTPStatus.FORBIDDEN, link=link, notice=notice)
    elif not links.just_spent_by(link, form_id=form_id(request)):
        return _refuse(request, link.state, HTTPStatus.GONE, link=link)
    elif request.user == link.user:  # A repeat, in a browser that has the first one's session.
        return redirect("play")
    return _choose_password(request, token, link)


def _refuse(request: HttpRequest, why: str, status: HTTPStatus, **context: object) -> HttpResponse:
    return render(request, "roster/refused.html", {"why": why, **context}, status=status)


@csrf_protect
def _choose_password(request: HttpRequest, token: str, link: SignInLink) -> HttpResponse:
    # By the cookie, since a site for members only has no guests but still merges an old one.
    guest_key = None if request.user.is_authenticated else read_guest_key(request.COOKIES)
    guest = find_player(Visitor(None, guest_key)) if guest_key else None
    has_games = guest is not None and guest.games.exists()
    form = WelcomeForm(bound(request), user=link.user, guest_has_games=has_games)
    if form.is_valid():
        if not allow("welcome-link", link.digest, limit=TRIES_BY_LINK, seconds=300):
            return _refuse(request, "too_many", HTTPStatus.TOO_MANY_REQUESTS)
        if user := _set_password(request, token, link, form.cleaned_data["password1"]):
            return _sign_in(request, user, leave_games=form.cleaned_data.get("leave_games", False))
        return redirect("roster:welcome", token)  # That page says what has happened meanwhile.
    return render(request, "roster/welcome.html", {"form": form, "link": link})


def _set_password(request: HttpRequest, token: str, link: SignInLink, password: str) -> User | None:
    """Return the account, if this form has set its password: now, or in a first sending."""
    sent = form_id(request)
    if user := links.spend(link=link, password=password, form_id=sent):
        signals.password_reset.send(sender=User, request=request, user=user)
        if link.kind == Kind.RESET:
            get_adapter(request).send_notification_mail("account/email/password_reset", user)
        return user
    spent = links.find(token)
    if spent and links.just_spent_by(spent, form_id=sent) and spent.user.check_password(password):
        return spent.user
    return None


def _sign_in(request: HttpRequest, user: User, *, leave_games: bool) -> HttpResponse:
    if request.user.is_authenticated:
        auth.logout(request)  # Or they would stay in while the second factor is asked for.
    if leave_games:
        # As a newcomer, this browser brings no guest along, at once or after a second factor.
        request.COOKIES.pop(GUEST_COOKIE, None)
        del request.visitor  # type: ignore[attr-defined]
    messages.success(request, f"Your password is set. From now on, sign in as {user}.")
    renew_recovery_code(request, user)
    response: HttpResponse = perform_login(request, user, redirect_url=reverse("play"))
    if leave_games:
        response.delete_cookie(GUEST_COOKIE, samesite="Lax")
    return response
