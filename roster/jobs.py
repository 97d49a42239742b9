"""Housekeeping."""

from datetime import timedelta

from django.utils import timezone

from core.jobs import periodic
from roster.models import SignInLink

# Until then, whoever opens a link late is told that it has expired, and not that it is unknown.
KEPT_AFTER_EXPIRY = timedelta(days=14)


@periodic("roster.purge_links", seconds=24 * 3600)
def purge_links() -> None:
    SignInLink.objects.filter(expires_at__lt=timezone.now() - KEPT_AFTER_EXPIRY).delete()
