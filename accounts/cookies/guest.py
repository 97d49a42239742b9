"""The signed cookie that holds a guest's key."""

from datetime import timedelta

from django.core import signing

GUEST_COOKIE = "guest"


def _signer() -> signing.TimestampSigner:
    return signing.TimestampSigner(salt="accounts.guest")


def sign_guest_key(guest_key: str) -> str:
    """Return the value of the guest cookie."""
    return _signer().sign(guest_key)


def read_guest_key(cookies: dict[str, str], *, max_age: timedelta | None = None) -> str | None:
    try:
        return _signer().unsign(cookies.get(GUEST_COOKIE, ""), max_age=max_age)
    except signing.BadSignature:
        return None
