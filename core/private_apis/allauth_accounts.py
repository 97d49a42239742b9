"""The parts of allauth that its manual leaves out."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.fields import PasswordField
from allauth.account.forms import ResetPasswordForm, default_token_generator
from allauth.account.utils import perform_login, user_pk_to_url_str
from allauth.mfa.utils import is_mfa_enabled
from django.http import HttpRequest

# A recovery code signs in through `perform_login`, so that a second factor and a suspension hold.
__all__ = ["PasswordField", "is_mfa_enabled", "perform_login"]


class ThrottlingAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    """The stock key of a sign-in's throttle has the Host header and the name as typed, so each
    variant of either would get new tries.
    """

    def throttle_key(self, name: str) -> str:
        raise NotImplementedError

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: Any) -> str:
        return self.throttle_key(credentials.get("username", ""))

    def forget_failures(self, request: HttpRequest, name: str) -> None:
        self._delete_login_attempts_cached_email(request, username=name)


class ChosenUsersResetForm(ResetPasswordForm):  # type: ignore[misc]
    """The stock form would also mail an address that nobody has confirmed."""

    def users_at(self, email: str) -> list[Any]:
        raise NotImplementedError

    def clean_email(self) -> str:
        email: str = self.cleaned_data["email"]
        self.users = self.users_at(email)
        return email


def reset_link_parts(user: Any) -> dict[str, str]:
    """Return the arguments of a reset link's route. allauth makes one only while it mails it."""
    return {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
