import pytest

from stats.groups.services import create_group
from tests.games.support import make_player


@pytest.fixture(autouse=True)
def _by_invitation(settings, db):
    settings.SIGN_UP = "invite"


@pytest.fixture
def group():
    return create_group(owner=make_player("Owner"), name="Chess <club>")
