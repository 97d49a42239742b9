"""Calling tournaments off. The job then ends their games and tells their entrants."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from tournaments import prompts
from tournaments.models import Tournament


def is_open() -> Q:
    """`Tournament.is_open`, for a query."""
    return Q(closed_at=None, cancelled=False, voided=False, ends_at__gt=timezone.now())


def still_open(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    return tournaments.filter(is_open())


def upcoming(tournaments: QuerySet[Tournament]) -> QuerySet[Tournament]:
    return still_open(tournaments).filter(starts_at__gt=timezone.now())


def cancel_open(tournaments: QuerySet[Tournament]) -> int:
    """Cancel those whose window has not ended, and return how many they were."""
    now, cancelled = timezone.now(), 0
    for pk in list(still_open(tournaments).values_list("pk", flat=True)):
        one = still_open(Tournament.objects.filter(pk=pk))
        cancelled += one.update(cancelled=True, closed_at=now, due_at=now)
        prompts.redraw(pk)
    return cancelled
