import pytest
from django.conf import settings
from django.middleware.csrf import CSRF_SECRET_LENGTH
from websockets.exceptions import ConnectionClosed

from tests.games.support import make_player, playing
from tests.support.server import fetch
from tests.support.sites import session_cookies


def sign_out(site, cookies):
    token = "a" * CSRF_SECRET_LENGTH
    cookie = "; ".join(f"{n}={v}" for n, v in {**cookies, settings.CSRF_COOKIE_NAME: token}.items())
    headers = {"Cookie": cookie, "X-CSRFToken": token}
    assert fetch(f"{site.url}/accounts/logout/", headers=headers, data=b"").status == 200


def test_signing_out_closes_that_devices_sockets_and_no_others(site):
    ada = make_player("ada")
    laptop_cookies = session_cookies(ada.user)
    with playing(site, laptop_cookies) as laptop, playing(site, ada) as phone:
        laptop.send("ping")
        laptop.until(type="pong")
        phone.start(level="hard", x=0, y=0)
        sign_out(site, laptop_cookies)
        with pytest.raises(ConnectionClosed, match="4401"):
            laptop.read()
        assert phone.win()["end"]["status"] == "won"
