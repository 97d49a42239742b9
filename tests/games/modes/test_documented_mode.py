"""The example in docs/development.md, run as it is written."""

import re
import types

import pytest
from asgiref.sync import async_to_sync
from django.urls import include, path

from games import services
from games.modes import MODES
from tests.games.support import make_player, win
from tests.support.server import PROJECT


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.S)


@pytest.fixture
def tiny(db, settings, tmp_path):
    names = {"__name__": "example"}
    for source in examples("development.md", "python"):
        exec(source, names)

    (tmp_path / "games").mkdir()
    (tmp_path / "games/tiny.html").write_text(examples("board.md", "django")[0])
    engine = settings.TEMPLATES[0]
    settings.TEMPLATES = [{**engine, "DIRS": [tmp_path, *engine["DIRS"]]}]

    urls = types.ModuleType("urls")
    urls.urlpatterns = [path("tiny/", names["tiny"], name="tiny"), path("", include("config.urls"))]
    settings.ROOT_URLCONF = urls
    yield MODES["tiny"]
    del MODES["tiny"]


def test_it_deals_a_game_that_its_page_resumes_until_it_is_won(tiny, client):
    ada = make_player("ada")
    client.force_login(ada.user)
    game = services.start_game(player=ada, deal=async_to_sync(tiny.deal)(None, {"x": 0, "y": 0}))
    assert (game.mode, game.board.width, len(game.board.mines)) == ("tiny", 6, 5)

    assert client.get(game.get_absolute_url()).url == "/tiny/"
    assert str(game.pk) in client.get("/tiny/").text
    win(game)
    assert str(game.pk) not in client.get("/tiny/").text
    assert "<h1>Tiny</h1>" in client.get(game.get_absolute_url()).text
