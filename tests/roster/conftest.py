import pytest

from tests.moderation.support import client_of, make_administrator
from tests.roster.support import add, links_on


@pytest.fixture
def adele(db):
    return make_administrator()


@pytest.fixture
def teacher(adele):
    """An administrator's browser."""
    return client_of(adele)


@pytest.fixture
def annas_link(teacher):
    return links_on(add(teacher, "Anna"))["Anna"]
