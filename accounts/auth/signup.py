"""Signing up: on its own page, or in one step from another."""

import hashlib
from datetime import timedelta
from http import HTTPStatus
from typing import Any

from allauth.account import views as stock
from allauth.account.adapter import get_adapter
from django.conf import settings
from django.core.cache import cache
from django.core.exceptions import ValidationError
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django_htmx.http import HttpResponseClientRedirect

from accounts.access import sign_up
from accounts.auth.adapter import mail_failed
from accounts.auth.forms import QuickSignupForm, SignupForm
from accounts.auth.limits import NamesItsWait
from accounts.auth.views import show_new_recovery_code
from accounts.models import User
from accounts.redirects import next_query
from accounts.repeats import REPEAT_WITHIN, form_id, just_now
from core.private_apis.allauth_accounts import perform_login
from core.refusals import Refusal

# Long enough for a first game. After it, whoever finds the browser needs the password.
NEW_FOR = timedelta(hours=1)
_SIGNED_UP_HERE = "signed_up_here"


def just_signed_up_here(request: HttpRequest, user: User) -> bool:
    """Say whether this browser may make the account's first recovery code without the password."""
    return (
        user.recovery_unsaved
        and request.session.get(_SIGNED_UP_HERE) == user.pk
        and timezone.now() - user.date_joined < NEW_FOR
    )


class SignupView(NamesItsWait, stock.SignupView):  # type: ignore[misc]
    limit = "signup"
    too_many = "sign-ups from your network"
    refusal: Refusal | None = None

    def is_open(self) -> bool:
        self.refusal = sign_up.why_not(self.request)
        # A repeat finds that the first sending took the invitation's last use.
        return not settings.OIDC_ONLY and (self.refusal is None or self._was_just_sent())

    def closed(self) -> HttpResponse:
        if settings.OIDC_ONLY or self.refusal is None:
            return redirect(reverse("account_login") + next_query(self.request))
        context, template = {"refusal": self.refusal.message}, ["account/signup_closed.html"]
        if self.request.method == "POST":
            # Not checked, since its errors would tell a stranger which names are taken. It is kept,
            # and works once a new invitation has been opened in another tab.
            context, template = context | {"form": self.form_as_typed()}, self.get_template_names()
        return render(self.request, template, context, status=HTTPStatus.FORBIDDEN)

    def form_valid(self, form: SignupForm) -> Any:
        if form_id(self.request):
            cache.set(self._sending_key(), True, REPEAT_WITHIN.total_seconds())
        try:
            response = super().form_valid(form)
        except Refusal as refusal:
            self.refusal = refusal
            return self.closed()
        except IntegrityError:
            try:  # Someone may have taken the name since the form checked it.
                User.objects.check_free(form.cleaned_data["username"])
            except ValidationError as error:
                if getattr(self, "user", None) is None:
                    form.add_error("username", error)
                    return self.form_invalid(form)
            raise
        self.welcome(self.user)
        return response

    def form_invalid(self, form: SignupForm) -> Any:
        if (user := self._made_by_this_form(form)) is None:
            return self.closed() if self.refusal else super().form_invalid(form)
        # The browser has dropped the first answer, and with it the session.
        response = perform_login(self.request, user, redirect_url=self.get_success_url())
        self.welcome(user)
        return response

    def welcome(self, user: User) -> None:
        if not (user.email and settings.MAIL_ENABLED) or mail_failed(self.request):
            show_new_recovery_code(self.request, user)

    def _sending_key(self) -> str:
        sending = f"{form_id(self.request)}:{self.request.POST.get('username')}"
        return f"sign-up:{hashlib.sha256(sending.encode()).hexdigest()}"

    def _was_just_sent(self) -> bool:
        return bool(form_id(self.request) and cache.get(self._sending_key()))

    def _made_by_this_form(self, form: SignupForm) -> User | None:
        if not (form.has_error("username", "taken") and self._was_just_sent()):
            return None
        typed = {"username": form.data["username"], "password": form.data.get("password1", "")}
        try:
            user: User | None = get_adapter(self.request).authenticate(self.request, **typed)
        except ValidationError:  # The limit on wrong passwords holds here too.
            return None
        return user if user and just_now(user.date_joined) else None


class QuickSignupView(SignupView):
    """Its form stands on other pages, where htmx shows a refusal in place."""

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response = super().dispatch(request, *args, **kwargs)
        if "HX-Request" in request.headers:
            if response.status_code == HTTPStatus.FOUND:
                return HttpResponseClientRedirect(response["Location"])
            if response.status_code in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
                response.status_code = HTTPStatus.OK  # htmx would show nothing of it.
        return response

    def get_form_class(self) -> type[SignupForm]:
        return QuickSignupForm

    def get_template_names(self) -> list[str]:
        in_place = "HX-Request" in self.request.headers
        return ["accounts/_quick_signup_form.html" if in_place else "accounts/quick_signup.html"]

    def welcome(self, user: User) -> None:
        """Nothing stands between the player and the board: the code is offered after the game."""
        User.objects.filter(pk=user.pk).update(recovery_unsaved=True)
        self.request.session[_SIGNED_UP_HERE] = user.pk
