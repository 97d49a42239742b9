from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.template.loader import render_to_string

from accounts.models import Player
from games.models import Game
from games.modes.classic import Classic
from tests.games.support import SMALL, make_player, start

pytestmark = pytest.mark.django_db


def config_at(client, query=""):
    return client.get(f"/?{query}").context["config"]


def test_viewing_pages_stores_nothing(client):
    for path in ("/", "/?level=hard", "/guide/", "/guide/lessons/chording/?moves=hint"):
        assert client.get(path).status_code == 200
    assert not any(model.objects.exists() for model in (Player, Game, Session))


@pytest.mark.parametrize(
    "query",
    [
        "level=hard&style=no-guess",
        "level=Expert&style=No+Guess",
        "Level=%EF%BB%BF+HARD%0D%0A&STYLE=noguess",
    ],
)
def test_a_level_and_style_are_read_however_they_are_typed(client, query):
    config = config_at(client, query)
    assert config["start"] == {"mode": "classic", "level": "hard", "style": "no-guess"}
    assert (config["width"], config["height"], config["mines"]) == (30, 16, 99)


def test_the_last_choice_and_the_last_custom_size_are_remembered(client):
    client.get("/?width=12&height=7&mines=9")
    client.get("/?level=medium&style=no-guess")
    assert config_at(client)["start"] == {"mode": "classic", "level": "medium", "style": "no-guess"}
    assert config_at(client, "level=custom")["mines"] == 9


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("level=brutal", "There is no level 'brutal'"),
        ("style=lucky", "There is no style 'lucky'"),
        ("level=custom&width=51", "The width must be from 5 to 50, not 51."),
        ("width=5&height=5&mines=17", "takes from 1 to 16 mines, not 17."),
        ("height=ten", "The height must be a whole number, not 'ten'."),
        (f"mines={'9' * 5000}", "The mines must be a whole number"),
    ],
    ids=range(6),
)
def test_a_bad_choice_names_its_cause_and_keeps_the_last_good_one(client, query, cause):
    client.get("/?level=medium")
    context = client.get(f"/?{query}").context
    assert cause in context["error"]
    assert context["config"]["start"]["level"] == config_at(client)["start"]["level"] == "medium"


def test_typed_text_stays_text(client):
    assert b"<b>" not in client.get("/", {"width": '"><b>'}).content


def test_a_damaged_cookie_gives_the_first_level(client):
    client.cookies["last_field"] = "level=hard&width=0"
    assert config_at(client)["start"]["level"] == "easy"


def test_a_running_game_resumes_unless_the_address_names_another_board(client):
    player = make_player("ada")
    game = start(player, level="hard")
    client.force_login(player.user)
    assert config_at(client)["game"] == config_at(client, "level=Expert")["game"] == game.pk
    other = client.get("/?level=easy")
    assert other.context["config"]["game"] is None
    assert b"an unfinished Hard game" in other.content
    fresh = client.get("/?level=hard&new=1")
    assert fresh.context["config"]["game"] is None
    assert f'data-replaces="{game.pk}"' in fresh.text


def test_a_practice_game_shows_only_at_an_address_that_names_it(client):
    player = make_player("ada")
    practice = start(player, mode="practice", slot="practice", practice=True)
    assert config_at(client, f"practice={practice.pk}")["game"] is None
    client.force_login(player.user)
    assert config_at(client)["game"] is config_at(client, "level=easy")["game"] is None
    real = start(player, SMALL, started_at=practice.started_at - timedelta(minutes=1))
    assert config_at(client)["game"] == config_at(client, "practice=nonsense")["game"] == real.pk
    assert config_at(client, f"practice=+{practice.pk}")["game"] == practice.pk


@pytest.mark.parametrize(("hints", "pausable"), [(0, False), (5, True)])
def test_a_table_starts_with_its_modes_own_tools(client, monkeypatch, hints, pausable):
    monkeypatch.setattr(Classic, "hints", hints)
    monkeypatch.setattr(Classic, "pausable", pausable)
    assert f'"hints": {hints}, "pause": {str(pausable).lower()}' in client.get("/").text


def test_the_offline_page_names_nobody(client):
    client.force_login(make_player("lovelace").user)
    page = client.get("/offline/").content
    assert b"lovelace" not in page
    assert b"CSRF" not in page


@pytest.mark.parametrize("page", ["400", "403", "403_csrf", "404", "429", "500"])
def test_an_error_page_is_drawn_in_the_sites_frame_without_a_request(page):
    html = render_to_string(f"{page}.html")
    assert f'<p class="keystone">{page[:3]}</p>' in html
    assert 'href="/daily/"' in html


def test_no_style_reads_a_cells_state_since_that_doubles_a_cascades_paint(settings):
    sheets = list(settings.BASE_DIR.glob("*/static/**/*.css"))
    assert len(sheets) > 5
    assert [sheet.name for sheet in sheets if "[data-state" in sheet.read_text()] == []
