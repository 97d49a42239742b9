"""One visitor asks for too much, and meets a limit or waits behind themselves."""

import json
import re
import socket
import uuid
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg
import pytest
from websockets.exceptions import ConnectionClosed

from core.realtime import quotas
from games.engine.log import Entry, Kind, Playthrough
from games.live import reading
from games.models import Game, Move
from games.modes import MODES
from games.modes.practice import LONG_HEAD_START, LONG_HEAD_STARTS_A_MINUTE
from tests.games.support import SMALL, Client, end, guest_cookies, make_player, playing, start
from tests.support.sites import session_cookies
from tests.support.waiting import wait_until

HUGE = {"level": "custom", "style": "no-guess", "width": 50, "height": 50, "x": 9, "y": 9}
MARKS = [Entry(kind, 0, 3, 1) for kind in (Kind.BEACON, Kind.CLEAR)]


def worker_memory_mb(site):
    status = Path(f"/proc/{site.worker_pids()[0]}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


@pytest.fixture
def slow_start(site, database_url):
    """A socket whose start waits for a lock, and the connection that holds the lock."""
    ada = make_player("ada")
    with playing(site, ada, heartbeat=False) as tab, psycopg.connect(database_url) as blocker:
        tab.join(start(ada, SMALL))
        blocker.execute("SELECT 1 FROM accounts_player FOR NO KEY UPDATE")
        tab.send("start", game=str(uuid.uuid4()), level="easy", x=4, y=4)
        yield tab, blocker


@pytest.mark.either_database
def test_many_tabs_with_huge_boards_do_not_come_before_another_players_one(make_site):
    site, hog = make_site(), make_player("hog")
    with ExitStack() as stack:
        tabs = [stack.enter_context(playing(site, hog)) for _ in range(24)]
        for tab in tabs:
            tab.ask("join", game=str(uuid.uuid4()))  # So it has been admitted.
        for tab in tabs:
            tab.send("start", game=str(uuid.uuid4()), mines=1200, **HUGE)
        with playing(site) as other:
            assert other.start(mines=300, **HUGE)["type"] == "snapshot"
            answered = 0
            for tab in tabs:
                with suppress(TimeoutError):
                    while json.loads(tab.socket.recv(timeout=0))["type"] == "pong":
                        pass
                    answered += 1
        assert answered < 12
        site.kill()


@pytest.mark.postgres
def test_a_socket_that_waits_for_its_handler_answers_pings_and_hears_of_its_game(site, slow_start):
    tab, blocker = slow_start
    with playing(site, Game.objects.get().player) as other_tab:
        other_tab.join(tab.game)
        other_tab.move("mark", 0, 3, to="beacon")
    assert tab.until(type="change")["cells"] == [[0, 3, "F"]]
    behind = tab.push("mark", 9, 9, to="beacon")
    tab.send("ping", t=7)
    assert tab.until(type="pong")["t"] == 7
    blocker.rollback()
    assert tab.until(type="snapshot")["level"] == "easy"
    assert tab.until(id=behind)["code"] == "out_of_range"


@pytest.mark.postgres
def test_huge_frames_behind_a_slow_start_are_not_kept(site, slow_start):
    tab, _ = slow_start
    before, sent = worker_memory_mb(site), 0
    with suppress(ConnectionClosed):
        while sent < 300:
            tab.socket.send("x" * 1_000_000)
            sent += 1
    assert sent < 30
    assert worker_memory_mb(site) - before < 30


@pytest.mark.either_database
def test_a_client_that_never_reads_is_dropped(site):
    ada = make_player("ada")
    game = start(ada, "." * 50 + ("\n" + "*." * 25) * 49)
    deaf = socket.socket()
    deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    deaf.connect(("127.0.0.1", site.port))
    cookies = session_cookies(ada.user)
    with site.connect("/ws/play/", cookies=guest_cookies(), sock=deaf, max_queue=1) as watching:
        Client(watching).watch(game)
        for _ in range(20):
            with playing(site, cookies) as tab:
                if tab.join(game)["viewers"] == 0:
                    break
                # Each resume sends the whole field.
                sent = [tab.push(kind) for kind in ("pause", "resume") * 290]
                tab.until(id=sent[-1])
            with suppress(ConnectionClosed):
                watching.send('{"type": "ping"}')
            site.forget()
        else:
            pytest.fail("The site still writes to it.")
        deaf.close()


@pytest.mark.either_database
def test_a_visitor_has_only_so_many_sockets_and_gets_closed_ones_back(site):
    cookies = guest_cookies()

    def answer(tab):
        tab.send("ping")
        return tab.read()

    def another(who):
        with playing(site, who) as tab, suppress(ConnectionClosed):
            tab.send("ping")
            return tab.read()
        return tab.read()

    with ExitStack() as stack:
        for _ in range(quotas.SOCKETS_A_VISITOR):
            tab = stack.enter_context(playing(site, cookies, heartbeat=False))
            assert answer(tab)["type"] == "pong"
        refusal = another(cookies)
        assert (refusal["code"], "64 connections" in refusal["message"]) == ("too_many", True)
        assert another(None)["type"] == "pong"
        tab.socket.close()
        wait_until(lambda: another(cookies)["type"] == "pong")


@pytest.mark.either_database
def test_more_tabs_do_not_buy_more_messages(site):
    cookies = guest_cookies()
    with ExitStack() as stack:
        tabs = [stack.enter_context(playing(site, cookies, heartbeat=False)) for _ in range(20)]
        for tab in tabs:
            for _ in range(190):
                tab.send("ping")
        codes = {tab.read().get("code") for tab in tabs for _ in range(190)}
    assert codes == {None, "too_fast"}


def test_a_long_log_reaches_the_worker_folded(transactional_db):
    game = start(make_player("ada"), SMALL)
    Move.objects.bulk_create(
        Move(game=game, number=number, **entry._asdict())
        for number, entry in enumerate([*MARKS * 500, MARKS[0]], 2)
    )
    first = reading.read(game.pk, seen=0, fold=True)
    assert (first.news, first.play.number) == ([], 1002)
    assert first.play.field.view() == Playthrough(game.board, game.entries()).field.view()
    later = reading.read(game.pk, seen=1001, fold=False)
    assert (later.news, later.play) == ([MARKS[0]], None)


@pytest.mark.either_database
def test_tries_from_deep_in_a_long_game_are_limited(site):
    ada = make_player("ada")
    source = end(start(ada, SMALL), [*MARKS * LONG_HEAD_START, Entry(Kind.RESIGN, at=2)])
    again = {"mode": "practice", "source": str(source.pk)}
    with playing(site, ada) as tab:
        for _ in range(LONG_HEAD_STARTS_A_MINUTE):
            assert tab.start(upto=LONG_HEAD_START + 1, **again)["type"] == "snapshot"
        assert "tries a minute" in tab.start(upto=LONG_HEAD_START + 1, **again)["message"]
        assert tab.start(upto=LONG_HEAD_START, **again)["type"] == "snapshot"


@pytest.mark.postgres
def test_neither_a_spectator_nor_a_refused_hint_has_a_running_game_read(site, database_url):
    ada = make_player("ada")
    game = start(ada, "." * 9 + ("\n" + ".*" * 4 + ".") * 8)
    with playing(site, ada) as tab, playing(site) as spectator:
        tab.join(game)
        for _ in range(MODES["classic"].hints):
            tab.until(id=tab.push("hint"))
        with psycopg.connect(database_url) as blocker:
            blocker.execute("LOCK games_move")
            assert spectator.watch(game)["view"] == tab.view
            assert tab.until(id=tab.push("hint"))["code"] == "not_allowed"
