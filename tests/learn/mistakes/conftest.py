import pytest

from tests.games.support import make_player


@pytest.fixture
def ada(db, client):
    """The player whom `client` is signed in as."""
    player = make_player("ada")
    client.force_login(player.user)
    return player
