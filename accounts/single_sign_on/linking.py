"""A signed-in player's pages: linking, unlinking, and proving who they are at the provider."""

from allauth.account import views as stock
from allauth.account.adapter import get_adapter
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.forms import bound
from accounts.models import User
from accounts.redirects import return_path
from accounts.self_service.forms import PasswordCheckForm
from accounts.self_service.views import account_page
from accounts.single_sign_on import links
from accounts.single_sign_on.identity import Identity
from accounts.single_sign_on.pages import leave_for_provider
from accounts.single_sign_on.passwords import note_proof, uses_password
from accounts.single_sign_on.provider import Trip
from core.refusals import Refusal


def _notify(request: HttpRequest, user: User, event: str) -> None:
    template = f"socialaccount/email/account_{event}"
    get_adapter(request).send_notification_mail(template, user, {"provider": settings.OIDC_NAME})


@account_page
def link(request: HttpRequest, user: User) -> HttpResponse:
    if not settings.OIDC_ISSUER:
        raise Http404("This site has no single sign-on.")
    if links.link_of(user):
        return redirect("accounts:home")
    # Even where passwords are off: a session from before then has no other proof to give.
    form = PasswordCheckForm(bound(request), user=user)
    if user.has_usable_password() and form.is_valid():
        trip = Trip(purpose="link", user_id=user.pk, next=return_path(request))
        # Afresh, since on a shared computer the provider may still know the last person.
        return leave_for_provider(request, trip, afresh=True)
    return render(request, "accounts/single_sign_on/link.html", {"form": form})


def finish_link(request: HttpRequest, user: User, trip: Trip, identity: Identity) -> HttpResponse:
    if links.link(user=user, identity=identity):
        _notify(request, user, "connected")
    messages.success(request, f"You can now sign in with {settings.OIDC_NAME}.")
    return redirect(trip.next or "accounts:home")


@account_page
def unlink(request: HttpRequest, user: User) -> HttpResponse:
    if not links.link_of(user):
        return redirect("accounts:home")
    form = PasswordCheckForm(bound(request), user=user) if uses_password(user) else None
    if form and form.is_valid():
        if links.unlink(user=user):
            _notify(request, user, "disconnected")
        messages.success(request, f"{settings.OIDC_NAME} is unlinked. Sign in with your password.")
        return redirect("accounts:home")
    return render(request, "accounts/single_sign_on/unlink.html", {"form": form})


@account_page
def reauthenticate(request: HttpRequest, user: User) -> HttpResponse:
    if uses_password(user):
        response: HttpResponse = stock.reauthenticate(request)
        return response
    linked = links.link_of(user)
    if linked and request.method == "POST":
        trip = Trip(purpose="prove", user_id=user.pk, next=return_path(request))
        return leave_for_provider(request, trip, afresh=True)
    return render(request, "accounts/single_sign_on/prove.html", {"link": linked})


def finish_proof(request: HttpRequest, user: User, trip: Trip, identity: Identity) -> HttpResponse:
    if links.owner_of(identity) != user:
        other = f"That is not the {settings.OIDC_NAME} account that {user} is linked to."
        raise Refusal("someone_else", other)
    links.note_use(identity)
    note_proof(request)
    return redirect(trip.next or "accounts:home")
