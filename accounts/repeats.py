"""Knowing a form that is sent twice, so that the repeat gets the first one's answer."""

import secrets
from datetime import datetime, timedelta

from django.http import HttpRequest
from django.utils import timezone

# A page may wait this long for its turn, so a double click's requests can be this far apart.
REPEAT_WITHIN = timedelta(seconds=30)


def just_now(moment: datetime | None) -> bool:
    return moment is not None and abs(timezone.now() - moment) < REPEAT_WITHIN


def new_form_id() -> str:
    return secrets.token_urlsafe(16)


def form_id(request: HttpRequest) -> str:
    """Return the id that the form got as its page was drawn. A program's request may have none."""
    return request.POST.get("form_id", "")
