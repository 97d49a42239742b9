"""Signing in, and getting back in without the password."""

from typing import Any

from allauth.account import signals
from allauth.account import views as stock
from allauth.account.adapter import get_adapter
from allauth.account.decorators import secure_admin_login
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from accounts.auth import credentials
from accounts.auth.adapter import mail_failed
from accounts.auth.forms import (
    WRONG_CODE,
    RecoverForm,
    ResetPasswordForm,
    ResetPasswordKeyForm,
)
from accounts.auth.limits import NamesItsWait
from accounts.forms import bound
from accounts.models import User
from accounts.redirects import return_path
from accounts.repeats import form_id
from accounts.single_sign_on.passwords import passwords_are_off
from core.private_apis.allauth_accounts import perform_login
from core.private_apis.allauth_steps import ConfirmEmailView, confirmed_address


def _show_recovery_code(request: HttpRequest, code: str) -> None:
    # A notice rather than a page, so that signing up still leads straight to the game.
    notice = (
        'Write down your recovery code: <strong><code class="num">{}</code></strong>. It is shown '
        "only this once, and gets you back in if you forget your password."
    )
    messages.warning(request, format_html(notice, code))


def show_new_recovery_code(request: HttpRequest, user: User) -> None:
    code = credentials.issue_recovery_code(user=user, form_id=form_id(request))
    _show_recovery_code(request, code)


def renew_recovery_code(request: HttpRequest, user: User) -> None:
    """After a link has set the password. The old code is lost, or else it may be an intruder's."""
    if user.recovery_digest or not (user.email and settings.MAIL_ENABLED):
        show_new_recovery_code(request, user)


class LoginView(NamesItsWait, stock.LoginView):  # type: ignore[misc]
    limit = "login"
    too_many = "sign-ins from your network"

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if settings.OIDC_ONLY:
            return passwords_are_off(request)
        return super().post(request, *args, **kwargs)


class EmailConfirmationView(ConfirmEmailView):  # type: ignore[misc]
    def post(self, request: HttpRequest, key: str) -> Any:
        try:
            return super().post(request, key=key)
        except Http404:
            if (address := confirmed_address(key)) is None:
                raise
        confirmed = "account/messages/email_confirmed.txt"
        context = {"email": address.email}
        get_adapter(request).add_message(request, messages.SUCCESS, confirmed, context)
        return redirect("accounts:home" if request.user.is_authenticated else "account_login")


class PasswordResetView(NamesItsWait, stock.PasswordResetView):  # type: ignore[misc]
    limit = "reset_password"
    too_many = "requests for a link"

    def form_valid(self, form: ResetPasswordForm) -> Any:
        if not settings.MAIL_ENABLED:
            return self.form_invalid(form)  # The page says what to do instead.
        response = super().form_valid(form)
        return self.form_invalid(form) if mail_failed(self.request) else response


class PasswordResetFromKeyView(NamesItsWait, stock.PasswordResetFromKeyView):  # type: ignore[misc]
    limit = "reset_password_from_key"
    too_many = "tries from your network"

    def form_as_typed(self) -> ResetPasswordKeyForm:
        return ResetPasswordKeyForm()  # The limit comes before the link is read.

    def form_valid(self, form: ResetPasswordKeyForm) -> Any:
        response = super().form_valid(form)
        renew_recovery_code(self.request, form.user)
        return response


def _recovered(request: HttpRequest, form: RecoverForm) -> tuple[User, str] | None:
    """Return the account and its new code. A repeat gets them too, and changes nothing."""
    user, sent = form.user, form_id(request)
    name, password = form.cleaned_data["name"], form.cleaned_data["password1"]
    if user and (code := credentials.recover(user=user, password=password, form_id=sent)):
        signals.password_reset.send(sender=User, request=request, user=user)
        get_adapter(request).send_notification_mail("account/email/password_reset", user)
        return user, code
    return credentials.recovered_already(name=name, password=password, form_id=sent)


@never_cache
@sensitive_post_parameters()
def recover(request: HttpRequest) -> HttpResponse:
    form = RecoverForm(bound(request), request=request)
    if form.is_valid():
        if recovered := _recovered(request, form):
            user, code = recovered
            messages.success(request, "Your password is changed, and the old code is spent.")
            _show_recovery_code(request, code)
            # A second factor and a suspension hold here as at any sign-in.
            response: HttpResponse = perform_login(request, user, redirect_url=return_path(request))
            return response
        form.add_error(None, WRONG_CODE)
    return render(request, "accounts/recover.html", {"form": form})


def _enter_admin(request: HttpRequest) -> HttpResponse:
    return HttpResponseRedirect(return_path(request) or reverse("admin:index"))


# Admin's own form has no throttle and no second factor, and allauth's wrapper would still let
# staff use it to guess one another's passwords. So it is replaced, not wrapped.
admin_login = secure_admin_login(_enter_admin)
