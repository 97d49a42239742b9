"""What a new administrator may want to do first."""

from datetime import timedelta
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from branding.current import current_branding
from invitations.models import Invitation
from moderation.models import Act, AuditRecord

# After this, whoever has left a step undone does not want it.
NEW_FOR = timedelta(days=14)


class Step(NamedTuple):
    label: str
    route: str
    why: str


NAME = Step(
    "Name the site",
    "admin:branding_branding_changelist",
    "Give it your name, logo and colour, and read its Privacy page.",
)
INVITE = Step(
    "Invite people",
    "admin:invitations_invitation_add",
    "Make a link with which they sign up themselves.",
)
ADD_A_CLASS = Step(
    "Add a class",
    "admin:accounts_user_roster",
    "Paste a list of names, and print their sign-in links.",
)


def steps_left(administrator: User) -> list[Step]:
    if administrator.date_joined < timezone.now() - NEW_FOR:
        return []
    added = AuditRecord.objects.filter(act=Act.ADD_ACCOUNT)
    needless = {
        NAME: current_branding().has_own_name_or_logo,
        INVITE: settings.SIGN_UP == "closed" or Invitation.objects.exists(),
        ADD_A_CLASS: settings.OIDC_ONLY or added.exists(),
    }
    return [step for step, done in needless.items() if not done]
