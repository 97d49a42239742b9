"""More requests than the pages helper has places for."""

import http.client
import json
import select
from contextlib import ExitStack, closing, contextmanager

import psycopg
import pytest
from django.templatetags.static import static

from core.offload import pools
from ops.http.handler import LARGE_BODIES_A_MINUTE, SMALL_BODY
from tests.games.support import SMALL, make_player, playing, start
from tests.support.sites import session_cookies
from tests.support.waiting import PATIENCE, wait_until

pytestmark = pytest.mark.postgres


@contextmanager
def pages_held_up(database_url):
    """Every page of a signed-in player reads their notices."""
    with psycopg.connect(database_url) as blocker:
        blocker.execute("LOCK moderation_notice")
        yield


def ask(site, cookie, method="GET"):
    client = http.client.HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE)
    client.request(method, "/guide/", headers={"Cookie": cookie})
    return client


def cookie_of(player):
    return "{}={}".format(*session_cookies(player.user).popitem())


def answered(clients):
    poll = select.poll()
    for client in clients:
        poll.register(client.sock, select.POLLIN)
    ready = {descriptor for descriptor, _ in poll.poll(0)}
    return [client for client in clients if client.sock.fileno() in ready]


def test_a_burst_waits_its_turn_the_overflow_is_told_at_once_and_games_go_on(site, database_url):
    ada, queue, extra = make_player("ada"), pools.pages.queue, 5
    cookie = cookie_of(ada)
    with playing(site, ada) as tab, ExitStack() as stack:
        tab.join(start(ada, SMALL))
        with pages_held_up(database_url):
            count = queue.places + queue.most_waiting + extra
            clients = [
                stack.enter_context(closing(ask(site, f"{cookie}; n={n}"))) for n in range(count)
            ]
            wait_until(lambda: len(answered(clients)) >= extra)
            turned_away = answered(clients)
            for response in [client.getresponse() for client in turned_away]:
                assert (response.status, bool(response.headers["refresh"])) == (503, True)
                assert response.headers["retry-after"] == response.headers["refresh"]
                page = response.read().decode()
                assert ("The site is busy" in page, "database" in page) == (True, False)
            form = stack.enter_context(closing(ask(site, cookie, "POST"))).getresponse()
            assert (form.status, form.headers["refresh"]) == (503, None)
            assert b"send your form again" in form.read()

            assert json.load(site.get("/healthz"))["status"] == "ok"
            assert site.get(static("core/socket.js")).status == 200
            assert tab.win()["end"]["status"] == "won"
            assert tab.start(level="easy", x=4, y=4)["type"] == "snapshot"
            first = [client for client in clients[:20] if client not in turned_away]
            for client in set(clients) - set(first):
                client.close()
        assert [client.getresponse().status for client in first] == [200] * 20


def test_one_visitors_slow_pages_leave_a_place_for_others(site, database_url):
    cookie = cookie_of(make_player("ada"))
    with ExitStack() as stack, pages_held_up(database_url):
        clients = [stack.enter_context(closing(ask(site, cookie))) for _ in range(20)]
        assert site.get("/guide/").status == 200
        assert answered(clients) == []


def test_a_cut_connection_is_not_called_a_database_that_is_away(site, database_url):
    cookie = cookie_of(make_player("ada"))
    cut = "SELECT pg_terminate_backend(pid) FROM pg_locks WHERE NOT granted"
    with pages_held_up(database_url), closing(ask(site, cookie)) as client:
        with psycopg.connect(database_url, autocommit=True) as admin:
            wait_until(lambda: admin.execute(cut).fetchone())
        response = client.getresponse()
        assert (response.status, b"database" in response.read()) == (503, False)


def test_an_address_may_send_only_so_many_large_bodies(make_site):
    site, large = make_site(), b"a" * (SMALL_BODY + 1)
    answers = [site.post("/guide/", large) for _ in range(LARGE_BODIES_A_MINUTE * 2)]
    assert {answer.status for answer in answers[:LARGE_BODIES_A_MINUTE]} == {403}
    assert b"over 64 KiB a minute" in next(a for a in answers if a.status == 429).read()
    assert site.post("/guide/", large[1:]).status == 403
