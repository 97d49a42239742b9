"""allauth answers all its limits with one page, which says to wait a minute. These say how long."""

import re
from http import HTTPStatus
from typing import Any, ClassVar

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def wait_for(limit: str) -> str:
    """Return, in words, the longest that one of `ACCOUNT_RATE_LIMITS` keeps anybody waiting."""
    spans = re.findall(r"/(\d*)([smhd])\b", settings.ACCOUNT_RATE_LIMITS.get(limit, ""))
    seconds = max((int(count or 1) * _SECONDS[unit] for count, unit in spans), default=60)
    return "a minute" if seconds <= 60 else f"{-(-seconds // 60)} minutes"


class NamesItsWait:
    """For allauth's form views: at the limit, show the form again as it was typed."""

    limit: ClassVar[str]
    too_many: ClassVar[str]
    """What there were too many of."""

    def dispatch(self: Any, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        response: HttpResponse = super().dispatch(request, *args, **kwargs)  # type: ignore[misc]
        if response.status_code != HTTPStatus.TOO_MANY_REQUESTS:
            return response
        refusal = f"Too many {self.too_many}. Wait {wait_for(self.limit)}, then try again."
        context = {"form": self.form_as_typed(), "refusal": refusal}
        page = render(request, self.get_template_names(), context, status=response.status_code)
        page["Cache-Control"] = "no-store"
        return page

    def form_as_typed(self: Any) -> Any:
        # Not bound: to show its errors it would check the very password that the limit refused.
        unbound = {"data": None, "files": None, "initial": self.request.POST.dict()}
        return self.get_form_class()(**self.get_form_kwargs() | unbound)
