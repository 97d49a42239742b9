"""A challenge goes to the browser signed, and comes back with its answer. Asking stores nothing."""

from datetime import timedelta
from typing import Any

from django.core import signing
from django.core.exceptions import ValidationError

from accounts.models import User
from core.private_apis import allauth_passkeys
from core.ratelimits import allow

LASTS = timedelta(minutes=10)
STALE = "That try has run out of time, or was sent before. Try again."


def _salt(user: User | None) -> str:
    return f"{__name__}:{user.pk if user else ''}"


def issue(user: User | None = None) -> dict[str, Any]:
    """Begin adding a passkey to an account, or with no account, signing in."""
    options, state = allauth_passkeys.begin(user)
    return {"options": options["publicKey"], "challenge": signing.dumps(state, salt=_salt(user))}


def spend(challenge: str, user: User | None = None) -> dict[str, Any]:
    """Return the state that an answer is checked against, once."""
    try:
        state: dict[str, Any] = signing.loads(challenge, salt=_salt(user), max_age=LASTS)
    except signing.BadSignature:
        raise ValidationError(STALE, "stale") from None
    if not allow("passkey-challenge", state["challenge"], limit=1, seconds=LASTS.seconds):
        raise ValidationError(STALE, "stale")
    return state
