from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from accounts import exports
from games.engine.log import Entry, Kind
from games.models import Game
from games.modes.practice import LONGEST_HEAD_START, deal_from
from games.services import abandon, start_game
from replays.moments import Topic
from replays.reviews import review_of
from tests.games.support import SMALL, end, make_player, playing, start
from tests.replays.support import client_of, eventful_loss


@pytest.fixture
def tried(db):
    """A running game that was dealt the first click, two opens and a wrong beacon."""
    lost = eventful_loss(make_player("ada"))
    return start_game(player=lost.player, deal=deal_from(lost, lost.entries()[:5]))


def test_dealt_moves_are_left_out_of_the_figures_the_review_and_the_export(tried):
    game = end(tried, [Entry(Kind.OPEN, 0, 3, 700)])
    page = client_of(None).get(game.get_absolute_url())
    script = page.context["script"]
    assert (page.context["figures"].clicks, script.own_moves) == (1, 1)
    assert script.counts == {Topic.NEEDLESS: 1}
    assert [moment["at"] for moment in script.as_json()["moments"]] == [4]
    assert [opened.number for opened in review_of(game).opens] == [5]
    assert [row["clicks"] for row in exports.everything(game.player)["games"]] == [6, 1]


def test_a_running_practice_game_has_a_page_of_its_own_which_outlasts_a_restart(tried):
    client = client_of(tried.player)
    address = client.get(tried.get_absolute_url()).url
    config = client.get(address).context["config"]
    assert (address, config["game"]) == (f"/practice/{tried.pk}/", tried.pk)
    assert client_of(None).get(address).url == tried.get_absolute_url()
    ended = abandon(game_id=tried.pk)
    deal = deal_from(ended, ended.entries()[: config["start"]["upto"]])
    again = start_game(player=tried.player, deal=deal)
    assert client.get(address, follow=True).context["config"]["game"] == again.pk


def test_a_head_start_past_the_limit_is_refused_with_the_limit(site, client):
    marks = [Entry(kind, 0, 4) for kind in (Kind.BEACON, Kind.CLEAR) * (LONGEST_HEAD_START // 2)]
    game = end(start(make_player("ada"), SMALL), [*marks, Entry(Kind.OPEN, 0, 3)])
    again = {"mode": "practice", "source": str(game.pk)}
    with playing(site) as tab:
        assert tab.start(**again, upto=LONGEST_HEAD_START)["n"] == LONGEST_HEAD_START
        assert "first 3,000 moves" in tab.start(**again, upto=LONGEST_HEAD_START + 1)["message"]
    page = client.get(f"/games/{game.pk}/try/", {"move": LONGEST_HEAD_START + 1})
    assert page.status_code == 403
    assert "first 3,000 moves" in page.text


def test_the_upgrade_counts_the_head_starts_of_finished_and_running_games(tried):
    ada, lost = tried.player, tried.player.games.get(practice=False)
    end(tried, [Entry(Kind.OPEN, 0, 3, 700)])
    same_field, damaged, running = (
        start_game(player=ada, deal=deal_from(lost, lost.entries()[:upto])) for upto in (1, 2, 2)
    )
    Game.objects.filter(pk=damaged.pk).update(packed_log=b"\x01cut")
    Game.objects.update(head_start=0)

    migration = import_module("games.migrations.0006_count_head_starts")
    migration.count_head_starts(apps, connection.schema_editor())

    counts = dict(Game.objects.values_list("pk", "head_start"))
    assert [counts[g.pk] for g in (lost, tried, same_field, damaged, running)] == [0, 4, 0, 0, 2]
