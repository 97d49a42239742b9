"""What the site takes from a provider's claims, and what it concludes from them."""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from accounts.forms import LONGEST_EMAIL
from accounts.names.rules import LONGEST_TYPED
from accounts.services import clean_name

LONGEST_SUBJECT = 191  # What allauth's table holds.


@dataclass(frozen=True, kw_only=True)
class Identity:
    issuer: str
    subject: str
    email: str
    email_verified: bool
    names: tuple[str, ...]
    """What they might like to be called, the likeliest first."""

    @property
    def is_member(self) -> bool:
        """Whether the provider's word is enough to pass a sign-up that is not open."""
        listed = self.email.rpartition("@")[2] in settings.OIDC_DOMAINS
        return bool(settings.OIDC_EVERYONE or (self.email_verified and listed))

    def suggested_name(self) -> str:
        for name in self.names:
            try:
                return clean_name(name)
            except ValidationError:
                continue
        return ""


def _text(claims: dict[str, Any], name: str) -> str:
    value = claims.get(name)
    return value.strip() if isinstance(value, str) else ""


def _email(claims: dict[str, Any]) -> str:
    email = _text(claims, "email")
    try:
        validate_email(email)
    except ValidationError:
        return ""
    # Beyond ASCII, lower case would turn a look-alike such as the Kelvin sign into a plain letter.
    is_plain = email.isascii() and email.isprintable() and len(email) <= LONGEST_EMAIL
    return email.lower() if is_plain else ""


def identity_from(id_token: dict[str, Any], userinfo: dict[str, Any]) -> Identity:
    """Raise `ValueError` unless both name the same subject."""
    subject = id_token.get("sub")
    if not (isinstance(subject, str) and subject.isprintable()):
        raise ValueError("The ID token has no subject.")
    if not 0 < len(subject) <= LONGEST_SUBJECT:
        raise ValueError(f"The ID token's subject has {len(subject)} characters.")
    if userinfo.get("sub") != subject:
        raise ValueError("The ID token and the userinfo endpoint name different subjects.")
    # An address and the word that it is verified must come from the same place.
    sources = [claims for claims in (id_token, userinfo) if _email(claims)]
    source: dict[str, Any] = max(sources, key=lambda one: "email_verified" in one, default={})
    claims = id_token | userinfo
    names = (
        _text(claims, name).partition("@")[0]
        for name in ("nickname", "preferred_username", "given_name", "name", "email")
    )
    return Identity(
        issuer=settings.OIDC_ISSUER,
        subject=subject,
        email=_email(source),
        email_verified=source.get("email_verified") is True,
        names=tuple(name for name in names if 0 < len(name) <= LONGEST_TYPED),
    )
