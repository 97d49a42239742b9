"""Which account an identity opens. A link is an issuer and a subject, and never an address."""

from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.access import sign_up
from accounts.models import User
from accounts.single_sign_on.identity import Identity
from core.refusals import Refusal


def current_links() -> QuerySet[SocialAccount]:
    """Another issuer's links open nothing: its subjects may be other people's here."""
    links: QuerySet[SocialAccount] = SocialAccount.objects.filter(provider=settings.OIDC_ISSUER)
    return links


def link_of(user: User) -> SocialAccount | None:
    return current_links().filter(user=user).first() if settings.OIDC_ISSUER else None


def owner_of(identity: Identity) -> User | None:
    return User.objects.filter(
        pk__in=current_links().filter(uid=identity.subject).values("user")
    ).first()


def note_use(identity: Identity) -> None:
    current_links().filter(uid=identity.subject).update(
        extra_data={"email": identity.email}, last_login=timezone.now()
    )


def _claim(identity: Identity, user: User) -> tuple[SocialAccount, bool]:
    link, is_new = SocialAccount.objects.get_or_create(
        provider=identity.issuer,
        uid=identity.subject,
        defaults={"user": user, "extra_data": {"email": identity.email}},
    )
    if link.user_id != user.pk:
        raise Refusal(
            "taken",
            f"That {settings.OIDC_NAME} account is linked to another account here. Unlink or "
            "delete that one first.",
        )
    return link, is_new


@transaction.atomic
def make_account(request: HttpRequest, *, identity: Identity, name: str) -> User:
    """Raise `Refusal` if sign-up is not open to them, or if they have an account."""
    email = identity.email if identity.email_verified else ""
    user = User.objects.create_user(name, email)
    _claim(identity, user)
    if email:
        EmailAddress.objects.create(user=user, email=email, verified=True, primary=True)
    sign_up.admit(request, user, vouched_for=identity.is_member)
    return user


@transaction.atomic
def link(*, user: User, identity: Identity) -> bool:
    """Make this the account's one link. Return False if it was that already."""
    User.objects.select_for_update(no_key=True).get(pk=user.pk)
    if current_links().filter(user=user).exclude(uid=identity.subject).exists():
        raise Refusal("linked", f"You have linked another {settings.OIDC_NAME} account meanwhile.")
    made, is_new = _claim(identity, user)
    SocialAccount.objects.filter(user=user).exclude(pk=made.pk).delete()
    return is_new


def unlink(*, user: User) -> bool:
    deleted, _ = SocialAccount.objects.filter(user=user).delete()
    return bool(deleted)


@transaction.atomic
def move_links(*, old_issuer: str) -> tuple[int, int]:
    """Give the issuer its links from a former address. Return how many moved, and stayed."""
    old = SocialAccount.objects.filter(provider=old_issuer)
    free = old.exclude(uid__in=current_links().values("uid"))
    return free.update(provider=settings.OIDC_ISSUER), old.count()


def exported(user: User) -> list[dict[str, object]]:
    return [
        {
            "issuer": link.provider,
            "subject": link.uid,
            "email": link.extra_data.get("email", ""),
            "linked_at": link.date_joined,
            "last_used_at": link.last_login,
        }
        for link in SocialAccount.objects.filter(user=user)
    ]
