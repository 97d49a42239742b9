import pytest

from tests.games.support import make_player


@pytest.fixture
def ada(client):
    """A player who is signed in to `client`."""
    player = make_player("Ada")
    client.force_login(player.user)
    return player
