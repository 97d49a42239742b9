"""Making, spending and withdrawing invitations. `moderation` audits what an administrator does."""

from datetime import datetime

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from accounts.models import User
from core import link_tokens
from core.refusals import Refusal
from invitations.models import Invitation, State, Use
from stats.models import Group

_ASK_AGAIN = "Ask whoever sent it for a new link."
_ENDINGS = {
    State.USED_UP: "This invitation has been used up.",
    State.EXPIRED: "This invitation has expired.",
    State.WITHDRAWN: "This invitation has been withdrawn.",
}
UNKNOWN = "There is no such invitation. Check that you have the whole link, or ask for a new one."


def make(
    *, token: str, note: str, uses: int, expires_at: datetime, group: Group | None, by: User
) -> tuple[Invitation, bool]:
    """Return the token's invitation, and whether it is new."""
    terms = {"note": note, "uses": uses, "uses_left": uses, "expires_at": expires_at}
    return Invitation.objects.get_or_create(
        digest=link_tokens.digest(token), defaults={**terms, "group": group, "made_by": by}
    )


def find(token: str) -> Invitation | None:
    found = Invitation.objects.filter(digest=link_tokens.digest(token))
    return found.select_related("group").first()


def live_invitation(token: str) -> Invitation:
    """Return the token's invitation, or raise a `Refusal` whose code is its state."""
    if (invitation := find(token)) is None:
        raise Refusal("not_found", UNKNOWN)
    if (state := invitation.state) is not State.LIVE:
        raise Refusal(state.value, f"{_ENDINGS[state]} {_ASK_AGAIN}")
    return invitation


@transaction.atomic
def spend(*, token: str, user: User) -> Invitation:
    """Take one use for a new account, or raise `Refusal`."""
    while True:
        invitation = live_invitation(token)
        # Conditional, so that two people cannot both take the last use. The loser reads again,
        # to be told why.
        if Invitation.objects.live().filter(pk=invitation.pk).update(uses_left=F("uses_left") - 1):
            Use.objects.create(invitation=invitation, user=user)
            return invitation


def withdraw(*, invitation: Invitation) -> bool:
    """Return False if it had ended already. The accounts that it made stay."""
    live = Invitation.objects.live().filter(pk=invitation.pk)
    return bool(live.update(withdrawn_at=timezone.now()))
