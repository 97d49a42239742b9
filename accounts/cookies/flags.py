"""The flags that the accounts' cookies share."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpResponse


def set_cookie(response: HttpResponse, name: str, value: str, *, max_age: int | timedelta) -> None:
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(name, value, max_age=max_age, secure=secure, httponly=True, samesite="Lax")
