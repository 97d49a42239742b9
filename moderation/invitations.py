"""What an administrator does with invitations, each with its audit record."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.template.defaultfilters import pluralize
from django.utils import timezone

from accounts.models import User
from core import link_tokens
from invitations import services
from invitations.models import Invitation
from moderation import audit, permissions
from moderation.models import Act
from moderation.subjects import Subject
from stats.models import Group


def _subject(invitation: Invitation) -> Subject:
    return Subject("invitation", str(invitation.pk), f"Invitation {invitation.pk}")


@transaction.atomic
def invite(
    *, note: str, uses: int, days: int, group: Group | None, by: User, form_id: str = ""
) -> tuple[Invitation, str]:
    """Return a new invitation and its token. A form that is sent again gets the first one's."""
    permissions.require(by, permissions.ADMINISTER)
    sending = repr((form_id, by.pk, note, uses, days, group and group.pk))
    token = link_tokens.new_token(f"invitation:{sending}" if form_id else "")
    expires_at = timezone.now() + timedelta(days=days)
    invitation, is_new = services.make(
        token=token, note=note, uses=uses, expires_at=expires_at, group=group, by=by
    )
    if is_new:
        terms = f"{uses:,} use{pluralize(uses)} in {days} day{pluralize(days)}"
        detail = f"{terms}, into {group.name}" if group else terms
        audit.record(Act.INVITE, _subject(invitation), by=by, reason=note, detail=detail)
    return invitation, token


@transaction.atomic
def withdraw(*, invitation: Invitation, by: User, reason: str) -> None:
    permissions.require(by, permissions.ADMINISTER)
    subject = _subject(invitation)
    if services.withdraw(invitation=invitation):
        audit.record(Act.WITHDRAW, subject, by=by, reason=reason, detail=invitation.note)
    elif not audit.just_recorded(Act.WITHDRAW, subject, by=by, reason=reason):
        raise ValidationError("It has been withdrawn already, or has expired or been used up.")
