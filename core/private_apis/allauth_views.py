"""allauth's second-factor views, routed one by one so that no page is left in its stock look."""

from typing import Any

from allauth.mfa.base.views import AuthenticateView
from allauth.mfa.base.views import index as mfa_index
from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect

from core.private_apis.allauth_accounts import is_mfa_enabled
from core.private_apis.allauth_steps import LoginStageController

__all__ = ["SecondFactorView", "mfa_index"]


class SecondFactorView(AuthenticateView):  # type: ignore[misc]
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        stage = LoginStageController.enter(request, "mfa_authenticate")
        if stage and not is_mfa_enabled(stage.login.user):
            # allauth would send them to the sign-in page, which would send them back here.
            messages.info(request, "Two-factor sign-in has been turned off. Sign in again.")
            return stage.abort()
        # allauth takes a form without a code for a security key's, which this page never asks for.
        if request.method == "POST" and "code" not in request.POST:
            return redirect("mfa_authenticate")
        return super().dispatch(request, *args, **kwargs)
