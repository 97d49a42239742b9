"""Imported boards that nobody plays."""

from django.utils import timezone

from core.jobs import periodic
from replays.models import LinkedBoard


@periodic("purge-imports", seconds=3600)
def purge_imports() -> None:
    LinkedBoard.objects.filter(expires_at__lt=timezone.now()).delete()
