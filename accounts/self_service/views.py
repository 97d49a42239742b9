"""A signed-in player's account pages."""

from collections.abc import Callable
from functools import wraps
from typing import cast

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from allauth.core.exceptions import ReauthenticationRequired
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from accounts import services
from accounts.auth import credentials
from accounts.auth.adapter import mail_failed
from accounts.auth.signup import just_signed_up_here
from accounts.devices import have_browser_forget, owner_of
from accounts.forms import LONGEST_EMAIL, bound
from accounts.models import User
from accounts.redirects import return_path
from accounts.repeats import form_id
from accounts.self_service.forms import EmailForm, NameForm, PasswordCheckForm
from accounts.single_sign_on import links
from accounts.single_sign_on.passwords import proved_by_provider, uses_password
from core.private_apis.allauth_accounts import is_mfa_enabled
from core.ratelimits import allow

EMAIL_CHANGES_AN_HOUR = 5
_TYPED_EMAIL = "typed_email"

View = Callable[[HttpRequest], HttpResponse]


def account_page(view: Callable[[HttpRequest, User], HttpResponse]) -> View:
    """Hand a view the signed-in user, and keep its page out of caches."""

    @never_cache
    @login_required
    @sensitive_post_parameters("password")
    @wraps(view)
    def page(request: HttpRequest) -> HttpResponse:
        return view(request, cast(User, request.user))

    return page


def _email_state(user: User) -> dict[str, object]:
    verified = dict(EmailAddress.objects.filter(user=user).values_list("email", "verified"))
    current = user.email.lower()
    return {
        "email_confirmed": verified.get(current, False),
        "pending_email": next((email for email in verified if email != current), ""),
    }


@account_page
def home(request: HttpRequest, user: User) -> HttpResponse:
    context = {
        "two_factor": is_mfa_enabled(user),
        "uses_password": uses_password(user),
        "link": links.link_of(user),
        **_email_state(user),
    }
    return render(request, "accounts/home.html", context)


@account_page
def name(request: HttpRequest, user: User) -> HttpResponse:
    form = NameForm(bound(request), initial={"name": user.username})
    if form.is_valid():
        try:
            if services.rename_self(user=user, name=form.cleaned_data["name"]):
                advice = " Sign in with that name." if uses_password(user) else ""
                messages.success(request, f"You are now {user}.{advice}")
            return redirect("accounts:home")
        except ValidationError as error:
            form.add_error("name", error)
    context = {
        "form": form,
        "allowed_at": services.next_rename_at(user),
        "days": services.RENAME_EVERY.days,
    }
    return render(request, "accounts/name.html", context)


@account_page
def email(request: HttpRequest, user: User) -> HttpResponse:
    try:
        proved = proved_by_provider(request, user)
    except ReauthenticationRequired:
        if "email" in request.POST:  # The proof ran out as they typed.
            request.session[_TYPED_EMAIL] = request.POST["email"][:LONGEST_EMAIL]
        raise
    initial = {"email": request.session.pop(_TYPED_EMAIL, user.email)}
    form = EmailForm(bound(request), user=user, proved=proved, initial=initial)
    if form.is_valid():
        # Each change mails an address of the player's choosing.
        if allow("change-email", user.pk, limit=EMAIL_CHANGES_AN_HOUR, seconds=3600):
            _change_email(request, user, form.cleaned_data["email"])
            return redirect("accounts:home")
        form.add_error(None, f"You can do this {EMAIL_CHANGES_AN_HOUR} times an hour. Try later.")
    return render(request, "accounts/email.html", {"form": form, **_email_state(user)})


def _change_email(request: HttpRequest, user: User, address: str) -> None:
    before = user.email
    unconfirmed = credentials.change_email(user=user, email=address)
    if before and not address:
        get_adapter(request).send_notification_mail(
            "account/email/email_deleted", user, {"deleted_email": before}, email=before
        )
    if unconfirmed and settings.MAIL_ENABLED:
        unconfirmed.send_confirmation(request)
        if not mail_failed(request):
            messages.info(request, f"We sent a link to {address}. Open it to confirm the address.")
    else:
        messages.success(request, f"Your email is {address}." if address else "You have no email.")


@require_POST
@account_page
def privacy(request: HttpRequest, user: User) -> HttpResponse:
    wanted = request.POST.get("profile", "").strip().lower()
    if wanted in {"private", "public"}:
        services.set_private(user=user, private=wanted == "private")
        messages.success(request, f"Your profile is {wanted}.")
    else:
        messages.error(request, "A profile is either private or public. Nothing was changed.")
    return redirect("accounts:home")


@account_page
def recovery_code(request: HttpRequest, user: User) -> HttpResponse:
    proved = just_signed_up_here(request, user) or proved_by_provider(request, user)
    form, code = PasswordCheckForm(bound(request), user=user, proved=proved), None
    if form.is_valid():
        code = credentials.issue_recovery_code(user=user, form_id=form_id(request))
    return render(request, "accounts/recovery_code.html", {"form": form, "code": code})


@require_POST
@account_page
def recovery_code_saved(request: HttpRequest, user: User) -> HttpResponse:
    if not credentials.note_code_saved(user=user):
        messages.error(request, "You have no recovery code yet. Make one first.")
        return redirect("accounts:recovery_code")
    messages.success(request, "Keep your recovery code safe: it is your way back in.")
    return redirect(return_path(request) or "accounts:home")


@account_page
def delete(request: HttpRequest, user: User) -> HttpResponse:
    form = PasswordCheckForm(bound(request), user=user, proved=proved_by_provider(request, user))
    if form.is_valid():
        response = redirect("play")
        have_browser_forget(owner_of(request), response)
        services.delete_account(user=user)
        auth.logout(request)
        messages.success(request, "Your account is deleted. Thank you for playing.")
        return response
    return render(request, "accounts/delete.html", {"form": form})
