"""Rulings that meet finishing games, and each other, in PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import pytest
from django.db import connection, transaction

from accounts.services import lock_player, set_private
from games.models import Game, Standing
from moderation import services
from moderation.admin import actions
from stats.services import rebuild_stats
from tests.games.support import start, win
from tests.moderation.support import act, acts, ranked_games
from tests.rooms.test_faults import at_once
from tests.stats.support import best_times, table
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def somebody_waits():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()


@contextmanager
def keeping_waiting(call, *, on):
    """Hold a player's lock, as their finishing game does, with `call` stuck behind it."""
    with ThreadPoolExecutor(1) as thread:
        with transaction.atomic():
            lock_player(on.pk)
            outcome = thread.submit(at_once, call)
            wait_until(somebody_waits)
            yield
        outcome.result()


def test_a_bulk_ruling_holds_nothing_that_a_finishing_game_needs(moderator_client, ada, bob):
    his, hers, running = win(start(bob)), win(start(ada)), start(bob)
    with keeping_waiting(partial(act, moderator_client, "disqualify", hers, his), on=bob):
        assert Game.objects.get(pk=hers.pk).standing == Standing.DISQUALIFIED
        win(running, ms=20_000)  # It takes his row out of the band that hers has just left.
    assert (acts(), ranked_games()) == (["disqualify"] * 2, {running.pk})
    assert rebuild_stats() == 0


def test_rulings_cannot_be_gathered_into_one_transaction(ada, mona):
    game = win(start(ada))
    with pytest.raises(RuntimeError, match="durable"), transaction.atomic():
        actions.DISQUALIFY.do(game, by=mona, reason="A solver.")


def test_two_players_results_land_at_once_in_each_others_bands(ada, bob):
    win(start(ada), ms=60_000)
    win(start(bob), ms=60_000)
    for ms in range(50_000, 10_000, -8_000):
        hers, his = start(ada), start(bob)
        at_once(partial(win, hers, ms=ms), partial(win, his, ms=ms + 1))
        assert table(best_times()) == [(1, "Ada", ms), (2, "Bob", ms + 1)]
    assert rebuild_stats() == 0


@pytest.mark.parametrize("change", ["suspension", "privacy"])
def test_a_rename_and_another_change_to_the_account_both_land(ada, mona, change):
    other = {
        "suspension": partial(services.suspend, user=ada.user, term=None, by=mona, reason="Rude."),
        "privacy": partial(set_private, user=ada.user, private=True),
    }[change]
    with keeping_waiting(other, on=ada):
        services.rename(thing=ada.user, name="Adah", by=mona, reason="Rude.")
    ada.user.refresh_from_db()
    assert (ada.user.username, ada.user.is_suspended or ada.user.private) == ("Adah", True)
