import pytest

from tests.games.support import make_player
from tests.moderation.support import client_of, make_moderator


@pytest.fixture
def fair_play(settings, db):
    settings.FAIR_PLAY = True


@pytest.fixture
def ada(db):
    return make_player("Ada")


@pytest.fixture
def bob(db):
    return make_player("Bob")


@pytest.fixture
def mona(db):
    return make_moderator()


@pytest.fixture
def moderator_client(mona):
    """A moderator's browser."""
    return client_of(mona)
