"""One home has a whole /64, so its addresses share a limit."""

import json

import pytest

from accounts.preferences import views
from core.codes import MISSES_A_MINUTE
from tests.accounts.support import sign_in
from tests.games.support import guest_cookies

HOME, ELSEWHERE = "2001:db8:0:1::{}", "2001:db8:0:2::1"


def test_new_guests_are_counted_by_network(client, db, monkeypatch):
    monkeypatch.setattr(views, "NEW_GUESTS_AN_HOUR", 1)

    def save(address):
        client.cookies.clear()
        return client.post("/accounts/settings/", {"defaults": 1}, REMOTE_ADDR=address).status_code

    assert [save(HOME.format(1)), save(HOME.format(2)), save(ELSEWHERE)] == [302, 429, 302]


def test_sign_ins_are_counted_by_network(client, db, settings):
    settings.ACCOUNT_RATE_LIMITS = {"login": "1/5m/ip"}
    addresses = (HOME.format(1), HOME.format(2), ELSEWHERE)
    answers = [sign_in(client, "Nobody", REMOTE_ADDR=address) for address in addresses]
    assert [answer.status_code for answer in answers] == [200, 429, 200]


@pytest.mark.either_database
def test_wrong_room_codes_bar_the_network_on_sockets_and_pages(make_site):
    env = {"BEACONFIELD_TRUSTED_PROXIES": "127.0.0.1", "BEACONFIELD_LOG_LEVEL": "info"}
    site = make_site(env=env)

    def knock(address):
        headers = {"X-Forwarded-For": address, "Cookie": f"guest={guest_cookies()['guest']}"}
        with site.connect("/ws/races/ZZZZZZ/", additional_headers=headers) as socket:
            return json.loads(socket.recv(60))["code"]

    for number in range(MISSES_A_MINUTE + 1):
        assert knock(HOME.format(number)) == "not_found"
    assert (knock(HOME.format("aaaa")), knock(ELSEWHERE)) == ("too_fast", "not_found")
    assert site.get("/races/ZZZZZZ/", x_forwarded_for=HOME.format("bbbb")).status == 429
    assert HOME.format("bbbb") in site.log
