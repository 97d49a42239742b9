"""The database settles every race between writers."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from core.db.connections import releasing_connection
from games import hooks, services
from games.engine.log import Entry, Kind
from games.exports import export_games
from games.live import writer
from games.live.writer import Row, insert_moves
from games.models import Game, Move
from games.receivers import hand_games_over
from tests.games.support import SMALL, end, lose, make_player, start

MARK = Entry(Kind.BEACON, 0, 3, at=2**40, move_id=2**53 - 1, client_ms=None, seat=7, tab=2**31 - 1)


@pytest.fixture
def game(transactional_db):
    return start(make_player("ada"), SMALL)


def test_one_games_conflict_fails_no_other(game):
    other = start(make_player("bo"), SMALL)
    rows = [Row(game.pk.hex, 1, MARK), Row(other.pk.hex, 2, MARK)]
    assert insert_moves(rows) == {(other.pk.hex, 2)}
    assert (len(game.entries()), other.entries()[-1]) == (1, MARK)


async def test_moves_that_come_during_a_commit_share_the_next_one(monkeypatch):
    commits, began, may_end = [], threading.Event(), threading.Event()

    def insert(rows):
        commits.append([row.number for row in rows])
        began.set()
        assert may_end.wait(30)
        return {(row.game, row.number) for row in rows if row.number != 3}

    monkeypatch.setattr(writer, "insert_moves", insert)
    game_id = uuid4()
    moves = [writer.write(game_id, 1, MARK)]
    assert await asyncio.to_thread(began.wait, 30)
    moves += [writer.write(game_id, number, MARK) for number in (2, 3, 2, 4)]
    may_end.set()
    assert await asyncio.gather(*moves) == [True, True, False, False, True]
    assert commits == [[1], [2, 3, 4]]


def test_a_packed_log_takes_no_more_moves(game):
    lose(game)
    assert insert_moves([Row(game.pk.hex, 2, MARK)]) == set()
    assert not Move.objects.exists()


@pytest.mark.postgres
def test_a_game_that_is_finishing_neither_takes_a_move_nor_holds_up_the_writer(game, monkeypatch):
    other = start(make_player("bo"), SMALL)
    finishing, written = threading.Event(), threading.Event()
    monkeypatch.setattr(
        hooks, "finish_receivers", [lambda game: (finishing.set(), written.wait(30))]
    )
    with ThreadPoolExecutor(1) as pool:
        pool.submit(releasing_connection, lose, game)
        assert finishing.wait(30)
        stored = insert_moves([Row(game.pk.hex, 2, MARK), Row(other.pk.hex, 2, MARK)])
        written.set()
    assert stored == {(other.pk.hex, 2)}


def test_an_ending_whose_number_was_taken_changes_nothing(game):
    insert_moves([Row(game.pk.hex, 2, MARK)])
    assert services.finish(game_id=game.pk, number=2, entries=[Entry(Kind.OPEN, 0, 3)]) is None
    assert Game.objects.get().running


def test_endings_at_once_are_recorded_once(game, monkeypatch):
    recorded = []
    monkeypatch.setattr(hooks, "finish_receivers", [lambda game: recorded.append(game.status)])
    with ThreadPoolExecutor(4) as pool:
        endings = [
            pool.submit(releasing_connection, services.abandon, game_id=game.pk) for _ in range(4)
        ]
    assert sum(ending.result() is not None for ending in endings) == 1
    assert recorded == ["abandoned"]


def test_the_last_move_and_what_it_earns_commit_together_or_not_at_all(game, monkeypatch):
    monkeypatch.setattr(hooks, "finish_receivers", [lambda game: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        lose(game)
    game = Game.objects.get()
    assert (game.status, len(game.entries())) == ("playing", 1)


def test_a_caller_cannot_claim_an_end_that_the_log_does_not_reach(game):
    with pytest.raises(ValueError, match="do not end"):
        end(game, [MARK])


def test_a_guests_games_follow_them_and_the_newer_running_game_stays(db):
    ada, guest = make_player("ada"), Player.objects.create(guest_key="g")
    older = start(ada, SMALL, started_at=timezone.now() - timedelta(days=1))
    lost, newer = lose(start(guest, SMALL)), start(guest, SMALL)
    hand_games_over(guest=guest, into=ada)
    assert dict(ada.games.values_list("pk", "status")) == {
        older.pk: "abandoned",
        lost.pk: "lost",
        newer.pk: "playing",
    }
    assert not ada.games.get(pk=newer.pk).signed_in


def test_an_export_has_no_mines_of_a_running_game(db):
    ada = make_player("ada")
    lose(start(ada, SMALL))
    start(ada, SMALL)
    finished, running = export_games(ada)
    assert (finished["board"], finished["log"][-1]) == (SMALL, [5000, "open", 0, 3])
    assert (running["board"], running["three_bv"], running["solved_three_bv"]) == (None,) * 3


@pytest.mark.postgres
def test_recorders_run_with_the_player_locked(game, monkeypatch):
    def try_to_lock():
        with transaction.atomic():
            return list(Player.objects.select_for_update(skip_locked=True))

    def recorder(game):
        with ThreadPoolExecutor(1) as pool:
            unlocked.append(pool.submit(releasing_connection, try_to_lock).result())

    unlocked = []
    monkeypatch.setattr(hooks, "finish_receivers", [recorder])
    monkeypatch.setattr(hooks, "start_receivers", [recorder])
    start(lose(game).player, SMALL)
    assert unlocked == [[], []]
