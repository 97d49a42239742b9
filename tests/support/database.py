"""The test database, on a private server that starts when a test first needs it."""

from urllib.parse import quote

import pytest
from django.conf import settings
from django.db import connection
from django.test import TransactionTestCase
from django.test.utils import setup_databases

from ops.launcher import schema
from ops.launcher.postgres import Postgres

from .flush import Flusher

__all__ = ["database_server", "database_url", "django_db_setup"]


@pytest.fixture(scope="session")
def database_server():
    """The run's PostgreSQL, with `.stop()`, `.stop(signal.SIGKILL)` and `.start()`; or None."""
    if connection.vendor == "sqlite":
        yield None
        return
    with Postgres(settings.DATA_DIR, connections=200, durable=False) as server:
        connection.settings_dict["HOST"] = str(server.sockets)
        yield server
        schema.disconnect()


@pytest.fixture(scope="session")
def django_db_setup(django_test_environment, django_db_blocker, database_server):
    # Nothing to tear down: the whole data directory is thrown away.
    with django_db_blocker.unblock():
        setup_databases(verbosity=0, interactive=False, serialized_aliases=())
        flusher = Flusher()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(TransactionTestCase, "_fixture_teardown", lambda test: flusher.flush())
        yield


@pytest.fixture(scope="session")
def database_url(django_db_setup, database_server):
    """The test database's address, for another process."""
    name = connection.settings_dict["NAME"]
    if database_server is None:
        return f"sqlite:///{quote(name)}"
    return database_server.url.replace("/postgres?", f"/{name}?")
