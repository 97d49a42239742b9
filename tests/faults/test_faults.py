"""Real processes die while clients play. Leaving `crowd_playing` checks every stored game."""

import os
import signal
import subprocess
import tempfile
import uuid
from urllib.parse import quote

import pytest
from django.db import connection, transaction

from games.engine.log import Kind
from tests.faults.crowd import crowd_playing
from tests.faults.cutter import Cutter
from tests.games.support import SMALL, make_player, playing, start, winning_cells
from tests.support.waiting import wait_until


def hold_still(pid):
    # The transaction takes SQLite's one write lock, so that the process is never frozen with it.
    with transaction.atomic():
        os.kill(pid, signal.SIGSTOP)
        wait_until(lambda: b"T" in subprocess.check_output(["ps", "-o", "stat=", "-p", str(pid)]))


@pytest.mark.either_database
def test_workers_are_killed(make_site):
    site = make_site(workers=2)
    with crowd_playing(site) as crowd:
        for worker in site.worker_pids():
            os.kill(worker, signal.SIGKILL)
            crowd.plays_on()
    assert all(bot.connections > 1 for bot in crowd.bots)


def test_the_games_helper_is_killed_with_work_in_hand(make_site):
    site = make_site()
    [helper] = site.helper_pids("games")
    with crowd_playing(site) as crowd, playing(site) as tab:
        tab.start(level="easy", x=4, y=4)
        hold_still(helper)
        try:
            tab.send("start", game=str(uuid.uuid4()), level="easy", x=4, y=4)
            tab.send("ping", t=1)
            tab.until(type="pong")  # So the start has been waiting for a while.
        finally:
            os.kill(helper, signal.SIGKILL)
        refusal = tab.read()
        assert (refusal["code"], "database" in refusal["message"]) == ("unavailable", False)
        crowd.plays_on()
    assert f"Helper {helper} (games) ended with status -9" in site.log


def test_the_whole_site_is_killed_and_then_stopped_gracefully(site):
    with crowd_playing(site) as crowd:
        site.kill()
        site.start()
        crowd.plays_on()
        site.stop()
        site.start()
    assert all(bot.connections > 2 for bot in crowd.bots)


@pytest.mark.postgres
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["stopped", "killed"])
def test_postgresql_restarts(site, database_server, how):
    with crowd_playing(site):
        seen = len(site.log)
        database_server.stop(how)
        try:
            wait_until(lambda: "database is away" in site.log[seen:])
        finally:
            database_server.start()
            connection.close()


@pytest.mark.either_database
def test_redis_restarts(make_site, redis_server):
    one, two = make_site(redis=redis_server), make_site(redis=redis_server)
    ada = make_player("ada")
    game = start(ada, SMALL)

    def heard_by_the_other_worker(mark):
        n = tab.move("mark", 0, 3, to=mark)["n"]
        return spectator.until(type="change", n=n)

    def a_hint_arrives_whole():
        # Only a broadcast carries a hint's sentence; catching up from the database does not.
        tab.start(level="hard", x=9, y=9)
        spectator.watch(tab.game)
        tab.move("hint")
        return spectator.until(kind="hint")["hint"]

    with crowd_playing(one, two) as crowd, playing(one, ada) as tab, playing(two) as spectator:
        tab.join(game)
        spectator.watch(game)
        assert heard_by_the_other_worker("beacon")["cells"] == [[0, 3, "F"]]
        redis_server.stop(signal.SIGKILL)
        assert heard_by_the_other_worker("question")["cells"] == [[0, 3, "?"]]
        redis_server.start()
        wait_until(a_hint_arrives_whole)
    assert [bot.connections for bot in crowd.bots] == [1] * 4


def test_a_socket_is_cut_between_the_last_moves_commit_and_its_reply(site):
    ada = make_player("ada")
    game = start(ada, SMALL)
    with playing(site, ada, tab=1) as tab:
        tab.game = str(game.pk)
        moves = [(tab.push("open", *cell), cell) for cell in winning_cells(game)]
        wait_until(lambda: tab.stored.won)
        tab.socket.close_socket()
    with playing(site, ada, tab=1) as tab:
        assert tab.join(game)["status"] == "won"
        assert {tab.move("open", *cell, id=move_id)["type"] for move_id, cell in moves} == {"ack"}
    assert [entry.move_id for entry in tab.stored.entries()[1:]] == [sent for sent, _ in moves]


@pytest.fixture
def cut_site(make_site, database_server, database_url):
    with tempfile.TemporaryDirectory() as directory:
        cutter = Cutter(directory, database_server.sockets)
        url = f"{database_url.partition('?')[0]}?host={quote(directory, safe='')}"
        yield make_site(env={"DATABASE_URL": url}), cutter
        cutter.close()


@pytest.mark.postgres
def test_the_database_connection_is_cut_between_a_commit_and_its_answer(cut_site):
    site, cutter = cut_site
    statements = [
        b"INSERT INTO games_move",
        b'INSERT INTO "games_game"',
        b'DELETE FROM "games_move"',
    ]
    with crowd_playing(site):
        for done, statement in enumerate(statements):
            cutter.cut_after_commit_of(statement)
            wait_until(lambda done=done: cutter.cuts > done)


@pytest.mark.postgres
def test_a_move_whose_commit_was_never_confirmed_is_still_shown_once(cut_site):
    site, cutter = cut_site
    ada = make_player("ada")
    with playing(site, ada) as tab:
        tab.join(start(ada, SMALL))
        cutter.cut_after_commit_of(b"INSERT INTO games_move")
        assert tab.move("mark", 0, 3, to="beacon")["cells"] == [[0, 3, "F"]]
        assert cutter.cuts == 1
        assert [entry.kind for entry in tab.stored.entries()] == [Kind.OPEN, Kind.BEACON]
