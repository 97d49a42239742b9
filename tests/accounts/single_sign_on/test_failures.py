"""The protocol's checks, and a provider that is down or wrong."""

import hashlib
import socket
import threading
from base64 import urlsafe_b64encode
from contextlib import contextmanager

import jwt
import pytest
from django.db import connection
from django.test import Client

from accounts.single_sign_on import pages
from accounts.single_sign_on import provider as calls
from core.offload import pools
from tests.accounts.single_sign_on.support import CALLBACK, START, asked_of_provider
from tests.accounts.support import text, visitor

pytestmark = [pytest.mark.django_db, pytest.mark.either_database]

DISCOVERY, TOKEN = "/.well-known/openid-configuration", "/oauth2/token"


@pytest.fixture(autouse=True)
def ana(provider):
    return provider.account("Ana", "ana")


def assert_failed(client, response, status, words):
    assert (response.status_code, words in text(response)) == (status, True), text(response)
    assert "Try again" in text(response).partition("</p>")[2]
    assert visitor(client).user_id is None


def test_a_trip_has_pkce_and_the_sites_set_address(client, provider, settings):
    settings.SITE_URL = "https://mines.example.org"
    leaving = client.post(START + "?scope=admin&auth_params=prompt%3Dnone")
    asked = asked_of_provider(leaving)
    assert set(asked["scope"].split()) == {"openid", "profile", "email"}
    assert "prompt" not in asked
    assert client.get(provider.answer(leaving, sub="ana")).url == "/"
    redeemed = provider.forms[TOKEN]
    assert asked["redirect_uri"] == redeemed["redirect_uri"] == settings.SITE_URL + CALLBACK
    digest = hashlib.sha256(redeemed["code_verifier"].encode()).digest()
    assert asked["code_challenge_method"] == "S256"
    assert asked["code_challenge"] == urlsafe_b64encode(digest).decode().rstrip("=")


def test_an_endpoint_keeps_its_own_query(client, provider):
    name = "authorization_endpoint"
    provider.changes[DISCOVERY] = lambda found: found | {name: f"{found[name]}?policy=pupils"}
    asked = asked_of_provider(client.post(START))
    assert (asked["policy"], asked["client_id"]) == ("pupils", "beaconfield")


def test_a_provider_is_asked_afresh_in_the_words_that_it_takes(client, provider, monkeypatch):
    assert asked_of_provider(client.post(START, {"afresh": 1}))["prompt"] == "login"
    googles = calls._ASK_AGAIN_AT["https://accounts.google.com"]
    monkeypatch.setitem(calls._ASK_AGAIN_AT, provider.issuer, googles)
    asked = asked_of_provider(client.post(START, {"afresh": 1}))
    assert (asked["prompt"], "max_age" in asked) == ("select_account", False)


def test_only_a_post_begins_and_only_so_often(client, monkeypatch):
    assert client.get(START).url == "/accounts/login/"
    assert Client(enforce_csrf_checks=True).post(START).status_code == 403
    monkeypatch.setattr(pages, "TRIPS_IN_FIVE_MINUTES", 1)
    assert client.post(START).status_code == 200
    assert_failed(client, client.post(START), 429, "Too many sign-ins")


def test_a_refusal_at_the_provider_is_told(client, provider):
    back = provider.answer(client.post(START), action="deny")
    assert_failed(client, client.get(back), 403, "was cancelled")
    state = asked_of_provider(client.post(START, {"next": "/daily/"}))["state"]
    failed = client.get(CALLBACK, {"state": state, "error": "<b>\0"})
    assert_failed(client, failed, 424, "could not sign you in")
    assert "<b>" not in failed.text
    assert 'name="next" value="/daily/"' in failed.text


def test_a_state_works_once_and_in_its_own_browser(client, provider):
    back = provider.answer(client.post(START), sub="ana")
    stranger = Client()
    stranger.post(START)
    assert_failed(stranger, stranger.get(back), 400, "another browser")
    for wrong in (back.replace("state=", "state=x%00"), back.replace("state=", "x="), CALLBACK):
        assert_failed(client, client.get(wrong), 400, "another browser")
    assert client.get(back).url == "/"
    assert "You are signed in as <bdi>Ana" in text(client.get(back))
    client.post("/accounts/logout/")
    assert_failed(client, client.get(back), 400, "used already")


def test_a_code_is_no_use_with_another_trips_state(client, provider, caplog):
    code = provider.answer(Client().post(START), sub="ana").partition("code=")[2].partition("&")[0]
    for logged in ("nonce", "invalid_grant"):
        state = asked_of_provider(client.post(START))["state"]
        assert_failed(
            client, client.get(CALLBACK, {"code": code, "state": state}), 424, "cannot use"
        )
        assert logged in caplog.text


def in_id_token(**claims):
    def change(tokens):
        found = jwt.decode(tokens["id_token"], options={"verify_signature": False})
        return tokens | {"id_token": jwt.encode(found | claims, "k" * 32)}

    return change


@pytest.mark.parametrize(
    ("path", "change", "logged"),
    [
        (DISCOVERY, lambda found: found | {"issuer": "https://id.example"}, "calls itself"),
        (DISCOVERY, lambda found: found | {"token_endpoint": "ftp://localhost/"}, "not https"),
        (DISCOVERY, lambda found: [], "AttributeError"),
        (TOKEN, lambda tokens: {"access_token": tokens["access_token"]}, "id_token"),
        (TOKEN, in_id_token(aud="another site"), "InvalidAudience"),
        (TOKEN, in_id_token(iss="https://id.example"), "InvalidIssuer"),
        (TOKEN, in_id_token(exp=1), "Expired"),
        (TOKEN, in_id_token(sub="a\0"), "no subject"),
        (TOKEN, in_id_token(sub="a" * 192), "192 characters"),
        ("/userinfo", lambda claims: claims | {"sub": "bob"}, "different subjects"),
    ],
)
def test_a_wrong_answer_signs_nobody_in(client, provider, caplog, path, change, logged):
    back = provider.answer(client.post(START), sub="ana")
    provider.changes[path] = change
    assert_failed(client, client.get(back), 424, "cannot use")
    assert logged in caplog.text


def test_a_provider_that_is_down_costs_one_page(client, provider, settings, monkeypatch):
    back = provider.answer(client.post(START), sub="ana")
    provider.stop()
    assert_failed(client, client.get(back), 424, "Oakfield is not answering")
    assert_failed(client, client.post(START), 424, "Oakfield is not answering")
    assert client.get("/accounts/login/").status_code == 200
    settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 0.05
    with socket.create_server(("127.0.0.1", provider.port)):  # It accepts, and says nothing.
        assert_failed(client, client.post(START), 424, "Oakfield is not answering")
    settings.SOCIALACCOUNT_REQUESTS_TIMEOUT = 5
    provider.start()
    monkeypatch.setattr(calls, "_calls", threading.BoundedSemaphore(1))
    with calls._calls:
        assert_failed(client, client.post(START), 424, "Oakfield is not answering")
    assert provider.sign_in(client, "ana").url == "/"


def test_every_call_waits_outside_the_pool_and_the_database(client, provider, monkeypatch):
    waiting, heard = [], []

    @contextmanager
    def watched():
        waiting.append(True)
        with connection.execute_wrapper(lambda *_: pytest.fail("A query took a connection")):
            yield
        waiting.pop()

    monkeypatch.setattr(pools, "waiting", watched)
    for path in (DISCOVERY, TOKEN, "/userinfo"):
        provider.changes[path] = lambda answer: heard.append(bool(waiting)) or answer
    assert provider.sign_in(client, "ana").url == "/"
    assert heard == [True] * 4
