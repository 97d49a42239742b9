import pytest
from django.test import Client

from accounts import hooks
from tests.accounts.smtp import MailServer
from tests.accounts.support import make_user, sign_in


@pytest.fixture
def ana(db):
    return make_user("Ana")


@pytest.fixture
def as_ana(ana):
    """A browser in which Ana has signed in."""
    client = Client()
    sign_in(client, "Ana")
    return client


@pytest.fixture
def closed(monkeypatch):
    """The (topic, code) of every order to close sockets."""
    orders = []

    def publish(topic, message):
        if "close" in message:
            orders.append((topic.removeprefix("visitor."), message["close"]))

    monkeypatch.setattr("core.broadcast.publish", publish)
    return orders


@pytest.fixture
def own_hooks(monkeypatch):
    """The registries, emptied for this test."""
    for name in ("merge_hooks", "delete_hooks", "change_hooks", "games_tables"):
        monkeypatch.setattr(hooks, name, [])
    monkeypatch.setattr(hooks, "exporters", {})
    return hooks


@pytest.fixture
def smtp(settings):
    """A mail server that the site is set to use."""
    with MailServer() as server:
        settings.MAIL_ENABLED = True
        settings.SITE_URL = "http://testserver"
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        yield server
