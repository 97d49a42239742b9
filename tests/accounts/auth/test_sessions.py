from tests.games.support import guest_cookies, playing

# Django reads an octal escape in a quoted cookie as the character itself.
WITH_A_NUL = '"aaaaaaaaaa\\000"'


def test_a_session_cookie_that_no_database_could_hold_is_no_session(site, client):
    assert client.get("/", headers={"Cookie": f"sessionid={WITH_A_NUL}"}).status_code == 200
    with playing(site, guest_cookies() | {"sessionid": WITH_A_NUL}) as guest:
        assert guest.start(level="hard", x=0, y=0)["type"] == "snapshot"
