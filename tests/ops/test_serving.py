"""What an operator sees of a running site."""

import gzip
import http.client
import json
import os
import re
import signal
import threading
from socket import create_connection

import psycopg
import pytest
from django.db import connection
from django.templatetags.static import static
from prometheus_client.parser import text_string_to_metric_families
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from core.asgi import LARGEST_BODY
from core.realtime.consumers import Close
from tests.games import support as games
from tests.ops.installation import NO_POSTGRES
from tests.support.server import accepts_connections
from tests.support.sites import session_cookies
from tests.support.waiting import PATIENCE, wait_until

TOKEN = "a-token-for-metrics"
SOCKET = "/ws/play/?tab=1"
PUBLIC = {"BEACONFIELD_URL": "https://mines.example.org"}


def health(site):
    response = site.get("/healthz")
    return response.status, json.load(response)


def metric(site, name, **labels):
    text = site.get("/metrics", authorization=f"Bearer {TOKEN}").read().decode()
    samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


def test_static_files_are_compressed_and_cached_for_good(site):
    response = site.get(static("core/socket.js"), accept_encoding="gzip")
    assert re.fullmatch(r"/static/[0-9a-f]{12}/core/socket\.js", static("core/socket.js"))
    assert "immutable" in response.headers["cache-control"]
    assert response.headers["content-type"].startswith("text/javascript")
    code = gzip.decompress(response.read())
    assert b"\nexport" in code
    assert b"\n  " not in code


def test_pages_are_compressed_and_allow_nothing_inline_or_foreign(site):
    for path in ("/accounts/login/", "/admin/login/", "/no-such-page/"):
        response = site.get(path, accept_encoding="gzip")
        assert response.headers["content-encoding"] == "gzip"
        policy = response.headers["content-security-policy"]
        assert "default-src 'self'" in policy
        assert not re.search(r"unsafe|\*|http", policy)


def test_a_huge_request_is_refused_before_it_is_sent(site):
    client = http.client.HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE)
    client.request("POST", "/accounts/login/", headers={"Content-Length": LARGEST_BODY + 1})
    response = client.getresponse()
    assert (response.status, response.read()) == (413, b"A request may have at most 8 MiB.\n")


def test_metrics_do_not_exist_until_a_token_is_set(site):
    assert site.get("/metrics").status == 404
    assert site.get("/metrics", authorization="Bearer ").status == 404


@pytest.mark.either_database
def test_metrics_count_sockets_and_moves(make_site):
    site = make_site(env={"BEACONFIELD_METRICS_TOKEN": TOKEN})
    player = games.make_player("Ada")
    with games.playing(site, player) as client:
        client.join(games.start(player, games.SMALL))
        before = metric(site, "beaconfield_moves_total")
        client.move("mark", 0, 3, to="beacon")
        assert metric(site, "beaconfield_moves_total") > before
        wait_until(lambda: metric(site, "beaconfield_sockets") == 1)
    wait_until(lambda: metric(site, "beaconfield_sockets") == 0)


@pytest.mark.postgres  # A worker held still with SQLite's lock would shut the other out.
def test_workers_share_a_port_and_their_metrics_and_a_dead_one_is_replaced(install, redis_server):
    env = {"BEACONFIELD_METRICS_TOKEN": TOKEN}
    site = install(env=env, arguments=["--workers", "2"]).start()
    assert health(site) == (200, {"status": "ok", "database": "ok", "redis": "ok"})
    assert site.get("/metrics", authorization="Bearer wrong").status == 404
    wait_until(lambda: metric(site, "beaconfield_workers") == 2)

    # With one held still, the other must be the one that answers.
    first, second = site.worker_pids()
    for held in (first, second):
        os.kill(held, signal.SIGSTOP)
        try:
            assert site.get("/accounts/login/").status == 200
        finally:
            os.kill(held, signal.SIGCONT)
    assert metric(site, "beaconfield_requests_total", route="/accounts/login/", status="200") == 2

    os.kill(first, signal.SIGKILL)
    wait_until(lambda: len(set(site.worker_pids()) - {first}) == 2)
    wait_until(lambda: metric(site, "beaconfield_workers") == 2)
    assert site.python("import os; print(os.environ['REDIS_URL'])").startswith("unix://")
    site.stop()
    assert site.private_servers() == []


@pytest.mark.either_database
def test_pages_are_served_while_redis_is_away(make_site, redis_server):
    site = make_site(redis=redis_server)
    redis_server.stop(signal.SIGKILL)
    assert health(site) == (200, {"status": "degraded", "database": "ok", "redis": "away"})
    assert site.get("/accounts/login/").status == 200
    redis_server.start()
    wait_until(lambda: health(site)[1]["status"] == "ok")


@pytest.mark.postgres
def test_pages_explain_while_the_database_is_away(make_site, database_server, admin_user):
    site = make_site()
    cookie = "{}={}".format(*session_cookies(admin_user).popitem())
    database_server.stop()
    try:
        page = site.get("/admin/", cookie=cookie)
        assert (page.status, page.headers["retry-after"]) == (503, "5")
        assert b"database is away" in page.read()
        assert health(site) == (503, {"status": "down", "database": "away"})
    finally:
        database_server.start()
        connection.close()
    wait_until(lambda: health(site)[0] == 200)


@pytest.mark.postgres
def test_no_query_fails_after_a_restart_however_many_connections_it_broke(
    transactional_db, database_server
):
    connection.close()
    for held in [connection.pool.getconn() for _ in range(10)]:
        connection.pool.putconn(held)
    database_server.stop()
    database_server.start()
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT 1").fetchone() == (1,)


@pytest.mark.either_database
def test_a_stop_asks_sockets_to_reconnect(make_site, admin_user):
    site = make_site()
    with site.connect(SOCKET, cookies=session_cookies(admin_user)) as socket:
        socket.send('{"type": "ping", "t": 1}')
        while json.loads(socket.recv(PATIENCE))["type"] != "pong":
            pass
        site.stop()
        with pytest.raises(ConnectionClosed) as closed:
            list(socket)
    assert closed.value.rcvd.code == Close.TRY_AGAIN
    assert site.process.returncode == 0


@pytest.mark.postgres
def test_a_stop_lets_a_request_finish(make_site, admin_user, database_url):
    site = make_site()
    cookie = "{}={}".format(*session_cookies(admin_user).popitem())
    answers = []
    request = threading.Thread(target=lambda: answers.append(site.get("/admin/", cookie=cookie)))
    with psycopg.connect(database_url) as blocker:
        blocker.execute("LOCK django_session")
        request.start()
        waiting = (
            "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'django_session'::regclass"
        )
        wait_until(lambda: blocker.execute(waiting).fetchone())
        site.process.terminate()
        wait_until(lambda: not accepts_connections(site.port))
    request.join(PATIENCE)
    assert answers[0].status == 200


@pytest.mark.either_database
def test_behind_a_trusted_proxy_the_site_is_https_and_knows_its_client(make_site):
    env = {"BEACONFIELD_TRUSTED_PROXIES": "127.0.0.1", "BEACONFIELD_LOG_LEVEL": "info"}
    site = make_site(env=PUBLIC | env)
    proxied = {"host": "mines.example.org", "x_forwarded_proto": "https"}
    page = site.get(
        "/accounts/login/?next=/a-secret/", x_forwarded_for="6.6.6.6, 192.0.2.7", **proxied
    )
    assert page.status == 200
    assert "Secure" in page.headers["set-cookie"]
    assert "max-age" in page.headers["strict-transport-security"]
    assert site.get("/accounts/login/", **proxied | {"host": "other.example.org"}).status == 400
    assert site.get("/healthz").status == 200

    lines = [json.loads(line) for line in site.log.splitlines() if line.startswith("{")]
    seen = next(line for line in lines if line.get("route") == "/accounts/login/")
    assert (seen["client"], seen["status"], seen["level"]) == ("192.0.2.7", 200, "info")
    assert "a-secret" not in site.log

    def handshake(origin):
        peer = create_connection(("127.0.0.1", site.port))
        return connect(f"ws://mines.example.org{SOCKET}", sock=peer, origin=origin)

    with handshake("https://mines.example.org") as socket:
        assert socket.response.status_code == 101
    with pytest.raises(InvalidStatus), handshake("https://other.example.org"):
        pass


def test_the_documented_settings_pass_the_deployment_check(install):
    site = install(env=NO_POSTGRES)
    check = ("check", "--deploy", "--fail-level", "WARNING")
    assert "BEACONFIELD_URL" in site.run(*check).stderr
    documented = PUBLIC | {"BEACONFIELD_TRUSTED_PROXIES": "127.0.0.1"}
    assert site.output(*check, env=documented).endswith("no issues (0 silenced).")
