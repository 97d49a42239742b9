"""Signing up, and getting back in without the password."""

from typing import Any

from allauth.account import signals
from allauth.account import views as stock
from allauth.account.adapter import get_adapter
from allauth.account.decorators import secure_admin_login
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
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
    SignupForm,
)
from accounts.forms import bound
from accounts.models import User
from accounts.redirects import return_path
from core.private_apis.allauth_accounts import perform_login


def _show_recovery_code(request: HttpRequest, code: str) -> None:
    # A notice rather than a page, so that signing up still leads straight to the game.
    notice = (
        'Write down your recovery code: <strong><code class="num">{}</code></strong>. It is shown '
        "only this once, and gets you back in if you forget your password."
    )
    messages.warning(request, format_html(notice, code))


class SignupView(stock.SignupView):  # type: ignore[misc]
    def form_valid(self, form: SignupForm) -> Any:
        try:
            response = super().form_valid(form)
        except IntegrityError:
            try:  # Someone may have taken the name since the form checked it.
                User.objects.check_free(form.cleaned_data["username"])
            except ValidationError as error:
                if getattr(self, "user", None) is None:
                    form.add_error("username", error)
                    return self.form_invalid(form)
            raise
        if not (self.user.email and settings.MAIL_ENABLED) or mail_failed(self.request):
            _show_recovery_code(self.request, credentials.issue_recovery_code(user=self.user))
        return response


class PasswordResetView(stock.PasswordResetView):  # type: ignore[misc]
    def form_valid(self, form: ResetPasswordForm) -> Any:
        if not settings.MAIL_ENABLED:
            return self.form_invalid(form)  # The page says what to do instead.
        response = super().form_valid(form)
        return self.form_invalid(form) if mail_failed(self.request) else response


class PasswordResetFromKeyView(stock.PasswordResetFromKeyView):  # type: ignore[misc]
    def form_valid(self, form: ResetPasswordKeyForm) -> Any:
        response = super().form_valid(form)
        # The old code is lost, or else it may be an intruder's.
        if form.user.recovery_digest or not (form.user.email and settings.MAIL_ENABLED):
            _show_recovery_code(self.request, credentials.issue_recovery_code(user=form.user))
        return response


@never_cache
@sensitive_post_parameters()
def recover(request: HttpRequest) -> HttpResponse:
    form = RecoverForm(bound(request), request=request)
    if form.is_valid():
        user = form.user
        if code := credentials.recover(user=user, password=form.cleaned_data["password1"]):
            signals.password_reset.send(sender=User, request=request, user=user)
            get_adapter(request).send_notification_mail("account/email/password_reset", user)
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
