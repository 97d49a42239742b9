import html
import itertools
import json
import re

import pytest
from django.test import Client
from django.urls import get_resolver, resolve
from websockets.exceptions import ConnectionClosed

from accounts import services
from accounts.access.members_only import MEMBERS_ONLY
from accounts.consumers import VisitorConsumer
from accounts.models import Player
from config.routing import websocket_urlpatterns
from tests.accounts.access.routes import routes
from tests.accounts.support import PASSWORD, play_as_guest, sign_in
from tests.accounts.test_consumers import sign_out
from tests.games.support import guest_cookies, start
from tests.support.sites import session_cookies
from tests.support.waiting import PATIENCE

# All that a stranger may reach. Think twice before adding a line.
OPEN = {
    "account_confirm_email",
    "account_login",
    "account_logout",
    "account_reset_password",
    "account_reset_password_done",
    "account_reset_password_from_key",
    "account_signup",
    "accounts:held_link",
    "accounts:quick_signup",
    "accounts:recover",
    "accounts:sso_callback",
    "accounts:sso_name",
    "accounts:sso_start",
    "accounts:which_game",
    "branding:about",
    "branding:accent",
    "branding:logo",
    "branding:privacy",
    "branding:terms",
    "favicon",
    "invitations:invitation",
    "manifest",
    "mfa_authenticate",
    "mfa_login_webauthn",
    "passkey_login_challenge",
    "moderation:first_admin",
    "roster:welcome",
    "service-worker",
}
TOKEN = "a-token-for-the-metrics"
FETCH = {"Accept": "*/*"}


@pytest.fixture(autouse=True)
def members_only(settings, db):
    settings.MEMBERS_ONLY, settings.SIGN_UP = True, "invite"


def every_path():
    return sorted({path for _, path in routes(get_resolver().url_patterns)})


def is_turned_away(response):
    return response.status_code == 403 and MEMBERS_ONLY in response.text


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_stranger_reaches_only_the_open_routes(method):
    paths = every_path()
    assert {"/", "/admin/", "/admin/accounts/user/1/change/", "/api/v1/players/1/"} <= set(paths)
    answers = {path: Client().generic(method, path, headers=FETCH) for path in paths}
    reached = {resolve(path).view_name for path in paths if not is_turned_away(answers[path])}
    assert reached == OPEN
    assert not Player.objects.exists()


@pytest.mark.parametrize("method", ["GET", "POST", "DELETE"])
def test_a_path_that_exists_looks_like_one_that_does_not(ana, method):
    def answer(path):
        response = Client(enforce_csrf_checks=True).generic(method, path)
        headers = {
            name: value.replace(path.replace("/", "%2F"), "")
            for name, value in response.items()
            if name != "Expires"
        }
        return response.status_code, headers, response.content, list(response.cookies)

    unknown = answer("/nothing/")
    assert unknown[0] == 302
    for path in ("/players/Ana/", "/players/Bob/", "/daily", "/admin/", "/offline/upload/"):
        assert answer(path) == unknown


def test_each_kind_of_request_is_turned_away_in_its_own_form(client):
    here = {"Referer": "http://testserver/groups/", "Accept": "text/html,*/*"}
    page = client.get("/daily/?level=hard", headers=here)
    assert page.url == "/accounts/login/?next=%2Fdaily%2F%3Flevel%3Dhard"
    assert "no-store" in page["Cache-Control"]
    assert client.post("/groups/new/", headers=here).url == "/accounts/login/?next=%2Fgroups%2F"
    fragment = client.get("/daily/card/", headers=here | {"HX-Request": "true"})
    assert fragment.status_code == 403
    assert fragment["HX-Redirect"] == "/accounts/login/?next=%2Fgroups%2F"
    for answer in (
        client.get("/api/v1/leaderboards/daily/", headers=here),
        client.post("/offline/upload/", {"owner": "guest"}, "application/json", headers=FETCH),
    ):
        assert (answer.status_code, answer.json()["error"]["code"]) == (403, "members_only")


def test_odd_paths_are_turned_away_too(client):
    for path in ("/%00", "/%0D%0Aa", "/%ff/", "/%2Fexample.org/", "/privacy/../daily/"):
        assert client.get(path).url.startswith("/accounts/login/?next=%2F")
    assert client.get("/privacy").url == "/privacy/"


def test_a_member_gets_back_to_their_page_and_no_proxy_keeps_it(client, ana):
    login = client.get("/players/Ana/").url
    page = client.post(login, {"login": "Ana", "password": PASSWORD}, follow=True)
    assert (page.request["PATH_INFO"], page.status_code) == ("/players/Ana/", 200)
    for path in ("/offline/", "/guide/", "/api/v1/players/Ana/"):
        assert "private" in client.get(path)["Cache-Control"]
    services.suspend(user=ana, until=None, reason="Rude")
    assert "Reason: Rude" in client.get("/guide/", follow=True).text
    assert is_turned_away(client.get("/guide/", headers=FETCH))


def test_an_old_guest_gets_nothing_until_a_sign_in_brings_their_games(settings, client, ana):
    settings.MEMBERS_ONLY = False
    guest = play_as_guest(client)
    game = start(guest)
    settings.MEMBERS_ONLY = True
    assert is_turned_away(client.get("/", headers=FETCH))
    page = client.get("/accounts/login/")
    assert page.wsgi_request.visitor.guest_key != guest.guest_key
    assert "unfinished" not in page.text
    sign_in(client, "Ana")
    assert list(ana.player.games.all()) == [game]


def test_a_strangers_pages_make_no_guest_and_lead_nowhere_that_bounces(client):
    for path in ("/accounts/login/", "/accounts/signup/", "/accounts/recover/", "/privacy/"):
        page = client.get(path).text
        links = set(re.findall(r'(?:href|hx-get|action)="(/(?!static/)[^"]*)"', page))
        assert len(links) > 2
        bounced = {
            link for link in links if is_turned_away(client.get(html.unescape(link), headers=FETCH))
        }
        assert bounced <= {"/"}  # The site's name, which leads to the sign-in page.
    assert "guest" not in client.cookies


def test_a_stranger_gets_a_service_worker_that_keeps_nothing(client, as_ana):
    assert "parting-worker.js" in client.get("/service-worker.js").text
    assert "self.shell" in as_ana.get("/service-worker.js").text


def test_every_socket_asks_who_is_there():
    assert all(
        issubclass(each.callback.consumer_class, VisitorConsumer) for each in websocket_urlpatterns
    )


@pytest.mark.either_database
def test_a_real_site_shuts_every_socket_to_a_stranger_and_keeps_its_probes(make_site, ana):
    site = make_site(env={"BEACONFIELD_MEMBERS_ONLY": "on", "BEACONFIELD_METRICS_TOKEN": TOKEN})
    paths = [path for _, path in routes(websocket_urlpatterns)]
    assert "/ws/leaderboard/" in paths
    for path, cookies in itertools.product(paths, ({}, guest_cookies())):
        with site.connect(path, cookies=cookies) as socket:
            assert json.loads(socket.recv(PATIENCE))["message"] == MEMBERS_ONLY
            with pytest.raises(ConnectionClosed, match="4401"):
                socket.recv(PATIENCE)
    assert Player.objects.count() == 1

    cookies = session_cookies(ana)
    with site.connect("/ws/leaderboard/", cookies=cookies) as socket:
        socket.send(json.dumps({"type": "ping"}))
        assert json.loads(socket.recv(PATIENCE))["type"] == "pong"
        sign_out(site, cookies)
        with pytest.raises(ConnectionClosed, match="4401"):
            socket.recv(PATIENCE)

    assert site.get("/healthz").status == 200
    assert site.get("/metrics").status == 404
    assert site.get("/metrics", Authorization=f"Bearer {TOKEN}").status == 200
    assert b"takes an invitation" in site.get("/accounts/signup/").read()
