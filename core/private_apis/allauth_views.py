"""allauth's second-factor views, routed one by one so that no page is left in its stock look."""

from typing import Any

from allauth.mfa.base.views import AuthenticateView
from allauth.mfa.base.views import index as mfa_index
from django.http import HttpRequest
from django.shortcuts import redirect

__all__ = ["SecondFactorView", "mfa_index"]


class SecondFactorView(AuthenticateView):  # type: ignore[misc]
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        # allauth takes a form without a code for a security key's, which this page never asks for.
        if request.method == "POST" and "code" not in request.POST:
            return redirect("mfa_authenticate")
        return super().dispatch(request, *args, **kwargs)
