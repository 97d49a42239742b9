"""A real OpenID Connect provider on loopback, and a test client's trips to it."""

import json
import threading
from urllib.parse import parse_qsl, urlsplit

import flask
import oidc_provider_mock
import pytest
import requests
from allauth.socialaccount.models import SocialAccount
from werkzeug.serving import make_server

from accounts.models import User
from tests.accounts.support import hidden_fields
from tests.support.server import free_port

START, CALLBACK, NAME = "/accounts/sso/", "/accounts/sso/callback/", "/accounts/sso/name/"
PROVE = "/accounts/reauthenticate/"
DIRECT = {"no_proxy": "127.0.0.1,localhost", "NO_PROXY": "127.0.0.1,localhost"}


class Provider:
    """`forms` holds what was posted to each path. `changes` alters a path's JSON answer."""

    def __init__(self):
        self.port = free_port()
        # Not the site's host, so that a browser takes it for another site.
        self.issuer = f"http://localhost:{self.port}"
        self.forms, self.changes, self._server = {}, {}, None
        self._app = oidc_provider_mock.app(require_nonce=True)
        self._app.after_request(self._watch)

    def _watch(self, response):
        self.forms[flask.request.path] = flask.request.form.to_dict()
        if change := self.changes.get(flask.request.path):
            response.data = json.dumps(change(response.json))
        # Its pages would fetch a style sheet from the internet.
        if response.mimetype == "text/html":
            response.data = response.data.replace(b'rel="stylesheet"', b"")
        return response

    def start(self):
        if self._server is None:
            self._server = make_server("127.0.0.1", self.port, self._app, threaded=True)
            threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        if self._server is not None:
            self._server.shutdown()
            self._server.server_close()
            self._server = None

    def knows(self, subject, **claims):
        requests.put(f"{self.issuer}/users/{subject}", json=claims, timeout=10).raise_for_status()
        return subject

    def member(self, subject, **claims):
        email = {"email": f"{subject}@school.example", "email_verified": True}
        return self.knows(subject, **email | claims)

    def answer(self, leaving, **form):
        """Fill in the page that the site's answer leads to. Return where that leads back to."""
        page = leaving["Refresh"].removeprefix("0; url=")
        assert page.startswith(self.issuer)
        return requests.post(page, form, allow_redirects=False, timeout=10).headers["Location"]

    def sign_in(self, client, subject, **fields):
        return client.get(self.answer(client.post(START, fields), sub=subject))

    def prove(self, client, url, subject):
        leaving = client.post(PROVE, hidden_fields(client.get(url)))
        return client.get(self.answer(leaving, sub=subject))

    def link(self, user, subject):
        SocialAccount.objects.create(user=user, provider=self.issuer, uid=subject)
        return user

    def account(self, name, subject):
        """An account as a first sign-in makes it, with no password."""
        return self.link(User.objects.create_user(name), self.member(subject))


def asked_of_provider(leaving):
    return dict(parse_qsl(urlsplit(leaving["Refresh"].removeprefix("0; url=")).query))


def choose(client, name):
    return client.post(NAME, hidden_fields(client.get(NAME)) | {"username": name})


@pytest.fixture(scope="session")
def _provider():
    made = Provider()
    yield made
    made.stop()


@pytest.fixture
def provider(_provider, settings, monkeypatch):
    """The provider, and this process's site set to use it."""
    for name, value in (DIRECT | {"AUTHLIB_INSECURE_TRANSPORT": "1"}).items():
        monkeypatch.setenv(name, value)
    _provider.changes.clear()
    _provider.start()
    settings.OIDC_ISSUER, settings.OIDC_NAME = _provider.issuer, "Oakfield"
    settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "beaconfield", "shared secret"
    return _provider
