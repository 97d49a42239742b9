import pytest

from tests.games.support import make_player, start
from tests.rooms.support import make_room


@pytest.mark.django_db
def test_back_never_shows_a_stored_copy_of_a_page_about_games(client):
    ada = make_player("Ada")
    client.force_login(ada.user)
    for path in (
        *("/", "/daily/", "/expedition/", "/expedition/?platform=1", "/races/", "/watch/"),
        *("/leaderboards/daily/", "/groups/", "/players/Ada/"),
        make_room(ada).get_absolute_url(),
        f"/watch/{start(make_player('Bo')).pk}/",
    ):
        response = client.get(path)
        assert response.status_code == 200, path
        assert "no-store" in response.get("Cache-Control", ""), path
