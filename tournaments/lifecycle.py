"""Bringing a tournament up to the clock: its boards, its start, its close and its notices.

The clock alone opens and ends the window, so a late or repeated run changes no result. Every step
is safe to repeat, and to run in two workers at once.
"""

from datetime import datetime, timedelta

from django.utils import timezone

from games import services as games
from games.models import Game, Outcome
from tournaments import boards, prompts
from tournaments.models import Tournament
from tournaments.modes import slot_of
from tournaments.notices import announce
from tournaments.standings import awaits_checks

LAID_AHEAD = timedelta(minutes=5)
# A winning move is timed when it arrives, and may still be waiting for its turn to be stored.
WAIT_FOR_MOVES = timedelta(seconds=10)
# Places are told once the checks are done, or this long after the close.
WAIT_FOR_CHECKS = timedelta(minutes=1)
# For each run, which shares a helper with other players' starts and endings.
GAMES_ENDED = 25


def advance(tournament: Tournament) -> None:
    """Do what is due, and note when more will be."""
    now, was_due = timezone.now(), tournament.due_at
    due_at = _advance(tournament, now)
    # Whoever has changed it meanwhile has asked for another run.
    Tournament.objects.filter(pk=tournament.pk, due_at=was_due).update(due_at=due_at)


def _advance(tournament: Tournament, now: datetime) -> datetime | None:
    if tournament.closed_at is None and now < tournament.starts_at:
        if not announce(tournament):  # It may have been voided, or reinstated.
            return now
        if now < tournament.starts_at - LAID_AHEAD:
            return tournament.starts_at - LAID_AHEAD
        return tournament.starts_at if boards.lay_some(tournament) else now
    if tournament.closed_at is None and now < tournament.ends_at:
        prompts.redraw(tournament.pk)
        laid = boards.lay_some(tournament)
        return tournament.ends_at if announce(tournament) and laid else now
    if tournament.closed_at is None:
        still_open = Tournament.objects.filter(pk=tournament.pk, closed_at=None, ends_at__lte=now)
        still_open.update(closed_at=now)
        tournament.refresh_from_db()
        prompts.redraw(tournament.pk)
    if tournament.closed_at is None or not _end_games(tournament, now):
        return now
    unchecked = awaits_checks(tournament)
    if unchecked and now < tournament.closed_at + WAIT_FOR_CHECKS:
        return now
    prompts.redraw(tournament.pk)  # It may be provisional no longer.
    return None if announce(tournament) else now


def _end_games(tournament: Tournament, now: datetime) -> bool:
    """End games that the close has cut off. Return whether none is left."""
    running = Game.objects.filter(status=Outcome.PLAYING, slot=slot_of(tournament.pk))
    cut_off = list(running.values_list("pk", flat=True)[:GAMES_ENDED])
    if cut_off and not tournament.cancelled and now < tournament.ends_at + WAIT_FOR_MOVES:
        return False
    for game_id in cut_off:
        games.abandon(game_id=game_id)
    return len(cut_off) < GAMES_ENDED
