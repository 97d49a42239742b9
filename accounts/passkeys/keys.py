"""An account's passkeys."""

from allauth.mfa.models import Authenticator
from django.db.models import QuerySet

from accounts.models import User

MOST_PASSKEYS = 10
LONGEST_NAME = 40


def passkeys_of(user: User) -> QuerySet[Authenticator]:
    keys: QuerySet[Authenticator] = Authenticator.objects.filter(
        user=user, type=Authenticator.Type.WEBAUTHN
    )
    return keys.order_by("pk")


def described(user: User) -> list[dict[str, object]]:
    return [
        {"name": key.wrap().name, "added_at": key.created_at, "last_used_at": key.last_used_at}
        for key in passkeys_of(user)
    ]
