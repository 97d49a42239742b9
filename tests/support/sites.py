"""Fixtures that serve the test database, so a test can arrange and inspect rows with the ORM."""

import os

import pytest
from django.conf import settings
from django.test import Client

from ops.launcher.redis import Redis, find_redis

from . import reset
from .server import Site

__all__ = ["_shared_site", "_site_maker", "make_site", "redis_server", "site"]


def missing(what):
    """Skip for want of a program, except where everything must run."""
    if os.environ.get("BEACONFIELD_TEST_EVERYTHING"):
        pytest.fail(what, pytrace=False)
    pytest.skip(what)


def session_cookies(user):
    """Return the cookies of a browser in which the user has signed in."""
    client = Client()
    client.force_login(user)
    return {settings.SESSION_COOKIE_NAME: client.cookies[settings.SESSION_COOKIE_NAME].value}


@pytest.fixture(scope="session")
def _site_maker(database_url, tmp_path_factory):
    def make(*, workers=1, redis=None, env=None):
        variables = os.environ | {
            "BEACONFIELD_TEST_SERVER": "1",
            "DJANGO_SETTINGS_MODULE": "tests.support.settings",
            "DJANGO_ALLOW_ASYNC_UNSAFE": "",
            "DATABASE_URL": database_url,
            "REDIS_URL": redis.url if redis else "",
        }
        if workers > 1 and not find_redis():
            missing("no Redis or Valkey was found")
        log = tmp_path_factory.mktemp("site") / "log"
        return Site(env=variables | (env or {}), log=log, arguments=["--workers", str(workers)])

    return make


@pytest.fixture(scope="session")
def _shared_site(_site_maker):
    site = _site_maker()
    yield site
    site.stop()


@pytest.fixture
def site(_shared_site, transactional_db):
    """One worker, shared between tests, with no rows and an empty cache."""
    _shared_site.start().forget()
    seen = len(_shared_site.log)
    yield _shared_site
    if _shared_site.running:
        _shared_site.get(reset.REST)
    print(_shared_site.log[seen:])  # Shown if the test fails.


@pytest.fixture
def make_site(_site_maker, transactional_db):
    """Start a site of this test's own: `make_site(workers=1, redis=None, env=None)`.

    Two sites on one `redis_server` are two workers that a test can reach separately.
    """
    sites = []

    def make(**options):
        sites.append(_site_maker(**options))
        return sites[-1].start()

    yield make
    for made in sites:
        made.stop()
        print(made.log)


@pytest.fixture
def redis_server(tmp_path):
    """A real Redis: `.url`, `.stop()`, `.stop(signal.SIGKILL)`, `.start()`."""
    if not find_redis():
        missing("no Redis or Valkey was found")
    with Redis(tmp_path) as server:
        yield server
