"""Ending a game is slower than a move, and can fail alone. Neither may give a mine away."""

from contextlib import contextmanager

import pytest
from django.db import connection, transaction

from accounts.models import Player
from games import services
from games.engine.log import Entry, Kind
from games.live.writer import Row, insert_moves
from games.models import Game, Move
from tests.games.support import SMALL, make_player, playing, start
from tests.support.waiting import wait_until

MINE = (0, 3)
FATAL = Entry(Kind.OPEN, *MINE, at=700, move_id=9)


@pytest.fixture
def game(transactional_db):
    return start(make_player("ada"), SMALL)


@contextmanager
def endings_held_up():
    """Lock the players, and yield a function that finds the backend that is waiting for one."""

    def waiting_backend():
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pid FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
            )
            return cursor.fetchone()

    with transaction.atomic():
        list(Player.objects.select_for_update(no_key=True))
        yield lambda: wait_until(waiting_backend)


@pytest.mark.postgres
def test_a_beacon_from_another_worker_cannot_overtake_an_open_that_hit_a_mine(site, game):
    with playing(site, game.player) as client:
        client.join(game)
        with endings_held_up() as waiting:
            move_id = client.push("open", *MINE)
            waiting()
            insert_moves([Row(game.pk.hex, 2, Entry(Kind.BEACON, *MINE))])
        assert client.until(id=move_id).get("end", {}).get("status") == "lost"


@pytest.mark.postgres
def test_a_mine_stays_hit_when_the_ending_fails_and_the_move_is_not_resent(site, game):
    with playing(site, game.player) as client:
        client.join(game)
        with endings_held_up() as waiting, connection.cursor() as cursor:
            client.push("open", *MINE)
            cursor.execute("SELECT pg_cancel_backend(%s)", waiting())
            assert client.until(type="error")["code"] == "unavailable"
    with playing(site, game.player) as client:
        end = client.join(game)["end"]
    assert end
    assert (end["status"], len(end["mines"])) == ("lost", 3)
    assert Game.objects.get().status == "lost"


@pytest.mark.parametrize(
    "fatal",
    [
        [FATAL],
        [Entry(Kind.BEACON, 0, 4), Entry(Kind.BEACON, 1, 4), Entry(Kind.CHORD, 1, 3, at=700)],
    ],
    ids=["open", "chord"],
)
def test_a_loss_whose_worker_died_is_recorded_by_whoever_opens_the_game(site, game, fatal):
    for number, entry in enumerate(fatal, 2):
        insert_moves([Row(game.pk.hex, number, entry)])
    with playing(site) as spectator:
        assert spectator.watch(game)["status"] == "lost"
    stored = Game.objects.get()
    assert (stored.status, stored.time_ms, stored.entries()[1:]) == ("lost", 700, fatal)
    assert not Move.objects.exists()


def test_giving_up_after_a_mine_was_hit_records_the_mine(game):
    insert_moves([Row(game.pk.hex, 2, FATAL)])
    ended = services.abandon(game_id=game.pk)
    assert (ended.status, ended.entries()[1:]) == ("lost", [FATAL])
