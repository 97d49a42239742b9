import json
import re

import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from accounts.models import Player
from games.engine import Technique
from games.lesson_links import lesson_url
from games.models import Game
from learn import modes
from learn.engine.needing import RECIPES
from tests.games.support import make_player, playing, start, win

WITH_BOARDS = ["1-1", "1-2", "chain", "mine-count"]


def config_of(response):
    found = re.findall(r'<script type="application/json">(.*?)</script>', response.text)
    return json.loads(found[-1])


def start_board(player, technique):
    return start(player, mode="lesson", slot=f"lesson-{technique}", practice=True)


@pytest.mark.parametrize("technique", [*Technique, None, ""])
def test_only_four_lessons_offer_a_board(technique):
    offer = render_to_string("learn/practice/_offer.html", {"technique": technique})
    if technique in WITH_BOARDS:
        assert f'href="/learn/boards/{technique}/"' in offer
    else:
        assert not offer.strip()


@pytest.mark.parametrize("technique", WITH_BOARDS)
def test_a_guest_gets_a_closed_field_and_a_way_back_and_nothing_is_stored(technique, client, db):
    page = client.get(f"/learn/boards/{technique.upper()}/")
    config = config_of(page)
    assert config["start"] == {"mode": "lesson", "technique": technique}
    assert (config["game"], config["mines"]) == (None, RECIPES[technique].mines)
    assert f'href="{lesson_url(Technique(technique))}"' in page.text
    assert re.search(r'href="/learn/" aria-current="\w+">Course', page.text)
    assert not Player.objects.exists()


@pytest.mark.parametrize("technique", ["pair", "one-number", "nothing"])
def test_another_lesson_has_no_page(technique, client, db):
    assert client.get(f"/learn/boards/{technique}/").status_code == 404


def test_each_lesson_keeps_its_own_running_board(client, db):
    ada = make_player("ada")
    client.force_login(ada.user)
    games = {technique: start_board(ada, technique) for technique in ("1-1", "mine-count")}
    for technique, game in games.items():
        page = client.get(game.get_absolute_url(), follow=True)
        assert page.request["PATH_INFO"] == f"/learn/boards/{technique}/"
        assert config_of(page)["game"] == str(game.pk)
    assert config_of(client.get("/learn/boards/1-2/"))["game"] is None


def test_same_field_survives_a_reload(client, db):
    ada = make_player("ada")
    client.force_login(ada.user)
    again = start(ada, mode="practice", slot="practice", practice=True)
    page = client.get("/learn/boards/1-1/", {"practice": again.pk})
    assert config_of(page)["game"] == str(again.pk)


def test_the_result_offers_its_player_another_board_and_the_lesson(client, db):
    ada = make_player("ada")
    result = reverse("stats:result", args=[win(start_board(ada, "chain")).pk])
    assert "Another board" not in client.get(result).text
    client.force_login(ada.user)
    text = client.get(result).text
    assert "Another board" in text
    assert f'href="{lesson_url(Technique.CHAIN)}"' in text


def test_a_start_deals_practice_from_the_first_click_within_a_limit(site):
    with playing(site) as client:
        for options, cause in (({"technique": "pair"}, "technique"), ({"x": 9}, "x")):
            refused = client.start(
                **{"mode": "lesson", "technique": "1-1", "x": 0, "y": 0} | options
            )
            assert refused["type"] == "error"
            assert cause in refused["message"]
        for _ in range(modes.BOARDS_A_MINUTE):
            assert client.start(mode="lesson", technique=" 1-1", x=8, y=0)["view"][8] == "0"
        running = Game.objects.get(status="playing")
        assert (running.practice, running.style, running.mines) == (True, "no-guess", 13)
        refused = client.start(mode="lesson", technique="1-1", x=8, y=0)
        assert "The limit is 20 such boards a minute." in refused["message"]
        assert Game.objects.get(status="playing") == running
    with playing(site) as classmate:
        assert classmate.start(mode="lesson", technique="chain", x=4, y=4)["type"] == "snapshot"
