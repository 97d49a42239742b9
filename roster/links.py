"""Making, finding and spending one-time links. `moderation` audits what an administrator does."""

from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Player, User
from accounts.repeats import just_now
from core import link_tokens
from roster.models import LIFETIMES, Kind, SignInLink, State, password_stamp

NO_PASSWORDS = (
    "This site signs people in only through single sign-on, so it makes and accepts no link "
    "that sets a password."
)


def is_newcomer(user: User) -> bool:
    """Say whether an account has had no way in but a sign-in link."""
    return user.last_login is None and not user.has_usable_password() and not user.is_bot


def token_of(user_id: int, seed: str, made_at: datetime) -> str:
    # With the time, so that an old form which is sent again brings no ended link back.
    return link_tokens.new_token(f"sign-in link:{user_id}:{seed}:{made_at.timestamp():.6f}")


def on_sheet(seed: str) -> QuerySet[SignInLink]:
    return SignInLink.objects.filter(sheet=link_tokens.digest(seed)).select_related("user")


def link_of(user: User) -> SignInLink | None:
    return SignInLink.objects.filter(user=user).select_related("user").first()


def find(token: str) -> SignInLink | None:
    found = SignInLink.objects.filter(digest=link_tokens.digest(token))
    return found.select_related("user").first()


def lock_accounts(users: Sequence[User]) -> list[User]:
    """Return those that still exist, as they are now. They stay so until the commit."""
    ids = [user.pk for user in users]
    # The player before the user, as everywhere.
    list(Player.objects.filter(user__in=ids).select_for_update(no_key=True).order_by("pk"))
    accounts = User.objects.filter(pk__in=ids).select_related("player").order_by("pk")
    return list(accounts.select_for_update(of=["self"], no_key=True))


@transaction.atomic
def make_links(*, users: Sequence[User], kind: Kind, seed: str) -> None:
    """Give each of some new or locked accounts a link, in place of any that it had."""
    if settings.OIDC_ONLY:
        raise ValidationError(NO_PASSWORDS)
    now = timezone.now()
    SignInLink.objects.filter(user__in=users).delete()
    SignInLink.objects.bulk_create(
        SignInLink(
            user=user,
            kind=kind,
            digest=link_tokens.digest(token_of(user.pk, seed, now)),
            sheet=link_tokens.digest(seed),
            password_stamp=password_stamp(user),
            made_at=now,
            expires_at=now + LIFETIMES[kind],
        )
        for user in users
    )


def spend(*, link: SignInLink, password: str, form_id: str) -> User | None:
    """Set the password. Return None, with nothing changed, if the link cannot be used now."""
    hashed = make_password(password)  # Slow, so not inside the transaction.
    with transaction.atomic():
        lock_accounts([link.user])
        current = SignInLink.objects.filter(digest=link.digest).select_related("user").first()
        if current is None or current.state is not State.LIVE or current.user.is_suspended:
            return None
        current.user.password = hashed
        current.user.save(update_fields=["password"])
        current.used_at = timezone.now()
        current.used_by_form = link_tokens.digest(form_id) if form_id else ""
        current.save(update_fields=["used_at", "used_by_form"])
        return current.user


def just_spent_by(link: SignInLink, *, form_id: str) -> bool:
    return just_now(link.used_at) and link.used_by_form == link_tokens.digest(form_id)
