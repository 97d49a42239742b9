"""Has allauth's own pages ask the provider wherever they would ask for a password."""

from typing import Any

from django.urls import reverse

from accounts.auth.adapter import AccountAdapter
from accounts.single_sign_on.passwords import has_just_proved, uses_password


class SingleSignOnAdapter(AccountAdapter):
    def is_reauthentication_required(self, *, app: str, **kwargs: Any) -> bool:
        if uses_password(self.request.user):
            return bool(super().is_reauthentication_required(app=app, **kwargs))
        return not has_just_proved(self.request)

    def get_reauthentication_methods(self, user: Any) -> list[dict[str, str]]:
        if user.is_authenticated and not uses_password(user):
            url = reverse("account_reauthenticate")
            return [{"id": "provider", "description": "Use single sign-on", "url": url}]
        return list(super().get_reauthentication_methods(user))
