"""Turning two-factor sign-in on and off, where a repeat ends as the first request did."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.db import IntegrityError
from django.http import HttpRequest
from django.shortcuts import redirect

from core.private_apis.allauth_accounts import is_mfa_enabled
from core.private_apis.allauth_steps import ActivateTOTPView, DeactivateTOTPView

_activate, _deactivate = ActivateTOTPView.as_view(), DeactivateTOTPView.as_view()


@login_required
def activate(request: HttpRequest) -> Any:
    # allauth would lead a repeat to "Turn off", past the backup codes.
    if not (request.method == "POST" and is_mfa_enabled(request.user)):
        try:
            return _activate(request)
        except IntegrityError:
            if not is_mfa_enabled(request.user):
                raise
    return redirect("mfa_view_recovery_codes")


@login_required
def deactivate(request: HttpRequest) -> Any:
    return _deactivate(request) if is_mfa_enabled(request.user) else redirect("mfa_index")
