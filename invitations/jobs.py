"""Housekeeping."""

from datetime import timedelta

from django.utils import timezone

from core.jobs import periodic
from invitations.models import Invitation

# Until then its link says what became of it, and admin says whom it let in.
KEPT_FOR = timedelta(days=30)


@periodic("invitations.purge", seconds=24 * 3600)
def purge() -> None:
    Invitation.objects.ended_before(timezone.now() - KEPT_FOR).delete()
