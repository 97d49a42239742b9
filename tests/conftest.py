"""Every run gets a throwaway PostgreSQL, or SQLite with BEACONFIELD_TEST_DATABASE=sqlite."""

import gc

import hypothesis
import pytest
from django.core.cache import cache
from django.db import connection

from branding import current
from tests.browser.helpers.fixtures import *  # noqa: F403
from tests.support.database import *  # noqa: F403
from tests.support.sites import *  # noqa: F403

hypothesis.settings.register_profile(
    "repeatable",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("repeatable")


def pytest_report_header():
    return f"database: {connection.display_name}"


# These start processes, or commit for other threads to see.
SLOW_FIXTURES = {"_site_maker", "chromium", "install", "redis_server", "transactional_db"}
SLOW_FOLDERS = {"faults", "launcher"}


def is_slow(item):
    database = item.get_closest_marker("django_db")
    return (
        SLOW_FIXTURES.intersection(item.fixturenames)
        or item.path.parent.name in SLOW_FOLDERS
        or (database and database.kwargs.get("transaction"))
    )


def pytest_itemcollected(item):
    if is_slow(item):
        item.add_marker("slow")
    if "chromium" in item.fixturenames:
        item.add_marker("browser")
    if "django_db_setup" in item.fixturenames or item.get_closest_marker("django_db"):
        item.add_marker("database")
    if item.get_closest_marker("postgres") and connection.vendor != "postgresql":
        item.add_marker(pytest.mark.skip(reason="needs PostgreSQL"))


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    # Playwright keeps an event loop running in this thread, which async tests cannot share.
    items.sort(key=lambda item: "chromium" in item.fixturenames)


def pytest_collection_finish():
    gc.freeze()  # The modules and the tests live for the whole run.


@pytest.fixture(autouse=True)
def _empty_cache():
    cache.clear()


@pytest.fixture(autouse=True)
def _default_branding():
    """As in a running site, a page finds it in memory."""
    current.remember(current.DEFAULT)
