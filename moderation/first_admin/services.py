from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import SetupLink, User
from core import link_tokens
from core.refusals import Refusal
from moderation import audit
from moderation.models import Act
from moderation.subjects import subject_of

LASTS = timedelta(hours=1)
HAS_ONE = "This site has an administrator now, so this link no longer works."
UNKNOWN = (
    "This link has run out, or is not whole. It lasts an hour. "
    "Start the site again, and it prints a new one."
)


def has_administrator() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def new_link() -> str:
    """Return a new link's path. Earlier ones keep their hour, as machines may start together."""
    token, now = link_tokens.new_token(), timezone.now()
    SetupLink.objects.filter(expires_at__lte=now).delete()
    SetupLink.objects.create(digest=link_tokens.digest(token), expires_at=now + LASTS)
    return reverse("moderation:first_admin", args=[token])


def check_link(token: str) -> None:
    if has_administrator():
        raise Refusal("gone", HAS_ONE)
    if not SetupLink.is_live(token):
        raise Refusal("gone", UNKNOWN)


@transaction.atomic
def make_administrator(*, token: str, user: User) -> None:
    """Spend the link on an account, which may be unsaved. Raise `Refusal` if it is dead."""
    # Every link, so that two different ones cannot both be first.
    list(SetupLink.objects.select_for_update().order_by("pk"))
    check_link(token)
    user.is_staff = user.is_superuser = True
    user.save(update_fields=["is_staff", "is_superuser"] if user.pk else None)
    audit.record(Act.FIRST_ADMIN, subject_of(user), by=user, reason="The link that a start printed")
