"""Gives templates `access`, so that a page offers only what its visitor can have."""

from functools import cached_property

from django.conf import settings
from django.http import HttpRequest

from accounts.access import sign_up
from accounts.access.members_only import is_stranger


class Access:
    def __init__(self, request: HttpRequest) -> None:
        self._request = request

    @cached_property
    def may_sign_up(self) -> bool:
        """Whether this browser may make an account, by password or through a provider."""
        return sign_up.may_sign_up(self._request)

    @property
    def offers_sign_up(self) -> bool:
        """Whether a link to the sign-up page leads to a form."""
        return not settings.OIDC_ONLY and self.may_sign_up

    @property
    def needs_invitation(self) -> bool:
        """Whether an invitation is what this browser lacks."""
        return settings.SIGN_UP == "invite" and not self.may_sign_up

    @property
    def members_only(self) -> bool:
        return bool(settings.MEMBERS_ONLY)

    @property
    def is_stranger(self) -> bool:
        return is_stranger(self._request)


def access(request: HttpRequest) -> dict[str, Access]:
    return {"access": Access(request)}
