"""Tournaments for tests, with games played through the services."""

from datetime import timedelta
from unittest import mock

from django.utils import timezone

from core.offload import pools
from games import services
from tests.games.support import level_board, make_player, start, win
from tournaments import entering, jobs, lifecycle
from tournaments.models import Tournament
from tournaments.modes import deal_same_board, slot_of

MINUTE = timedelta(minutes=1)


def make_tournament(format="best-times", *, starts_in=-10 * MINUTE, lasts=60 * MINUTE, **fields):
    """By default a site-wide one that is running, with two Easy wins or boards."""
    starts_at = timezone.now() + starts_in
    style = "classic" if format == "best-times" else "no-guess"
    fields = {"name": "Winter cup", "audience": "site", "style": style, "easy": 2, **fields}
    return Tournament.objects.create(
        format=format, starts_at=starts_at, ends_at=starts_at + lasts, **fields
    )


def enter(tournament, *names):
    """Make a player for each name, and join them."""
    players = [make_player(name) for name in names]
    for player in players:
        entering.join(tournament=tournament, player=player)
    return players


def start_in(tournament, player, *, level="easy", seed=1, started_at=None, **deal):
    """Start the player's next game, five minutes ago unless told, joining them if need be."""
    entrant = entering.join(tournament=tournament, player=player)
    started_at = started_at or max(timezone.now() - 5 * MINUTE, tournament.starts_at)
    if not tournament.has_same_boards:
        deal = {"mode": tournament.format, "slot": slot_of(tournament.pk), **deal}
        return start(player, level=level, seed=seed, started_at=started_at, **deal)
    number = entrant.attempts.count() + 1
    board = level_board(tournament.board_order[number - 1][0].key, seed=number)
    with mock.patch.object(pools.boards, "run_blocking", return_value=board):
        dealt = deal_same_board(tournament, number)
    return services.start_game(player=player, deal=dealt, started_at=started_at)


def win_in(tournament, player, ms=30_000, **options):
    return win(start_in(tournament, player, **options), ms=ms)


def run_jobs(tournament):
    Tournament.objects.filter(pk=tournament.pk).update(due_at=timezone.now())
    jobs.advance_tournaments()
    tournament.refresh_from_db()


def end_window(tournament):
    """End the window now. Unless a site is running, `run_jobs` then closes it."""
    now = timezone.now()
    Tournament.objects.filter(pk=tournament.pk).update(ends_at=now, due_at=now)
    tournament.refresh_from_db()


def close(tournament):
    end_window(tournament)
    with mock.patch.object(lifecycle, "WAIT_FOR_MOVES", timedelta()):
        run_jobs(tournament)
