"""Telling open pages, and the job, that a tournament has changed. Each acts after the commit."""

from django.db import transaction
from django.utils import timezone

from core import broadcast
from tournaments.models import Tournament


def standings_topic(tournament_id: int) -> str:
    return f"tournament.{tournament_id}"


def starts_topic(tournament_id: int) -> str:
    """Has `player` for each game of Best times that starts."""
    return f"tournament.{tournament_id}.starts"


def redraw(tournament_id: int) -> None:
    broadcast.publish_on_commit(standings_topic(tournament_id), {})


def results_changed(tournament: Tournament) -> None:
    """Redraw, and if it has closed, have the job see whether anybody was told a wrong place."""
    redraw(tournament.pk)
    if tournament.closed_at:
        again = Tournament.objects.filter(pk=tournament.pk)
        # Afterwards, since the caller holds a player's lock and may be changing many tournaments.
        transaction.on_commit(lambda: again.update(due_at=timezone.now()), robust=True)
