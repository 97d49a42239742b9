import re

import pytest

from games.engine.log import Entry, Kind
from games.modes.practice import deal_from
from games.services import start_game
from replays.figures import estimated_ms
from tests.games.support import SMALL, end, lose, make_player, start, win
from tests.rooms.support import game_of, make_room, run_race

pytestmark = pytest.mark.django_db


def figures_on(client, game, page="result/"):
    text = client.get(f"/games/{game.pk}/{page}").text
    pairs = re.findall(r"<dt>([^<]*)</dt><dd>(.*?)</dd>", text)
    return {label: re.sub("<[^>]*>", "", value) for label, value in pairs}


def test_a_loss_shows_how_far_it_got_and_where_its_pace_led(client, ada):
    game = end(start(ada, SMALL), [Entry(Kind.OPEN, 0, 4, 1000), Entry(Kind.OPEN, 2, 4, 4000)])
    pace = {"3BV/s": "0.50", "Estimated time": "0:10.0"}
    assert figures_on(client, game).items() >= {"3BV solved": "2 of 5", **pace}.items()
    assert figures_on(client, game, "").items() >= {"3BV solved": "2/5", **pace}.items()


def test_there_is_no_estimate_without_a_time_or_anything_solved_or_after_a_head_start(client, ada):
    instant = lose(start(ada, SMALL), ms=0)
    assert figures_on(client, instant).items() >= {"3BV/s": "–", "Estimated time": "–"}.items()
    instant.time_ms, instant.solved_three_bv = 1000, 0
    assert estimated_ms(instant) is None
    won = win(start(ada))
    tried = lose(start_game(player=ada, deal=deal_from(won, won.entries()[:3])))
    for page in ("result/", ""):
        assert figures_on(client, tried, page).keys() == {"Time", "3BV solved"}


def test_a_lost_race_shows_only_its_time_until_the_race_ends(client, ada):
    race = run_race(make_room(ada, bo := make_player("Bo")))
    game = lose(game_of(race, ada))
    assert not figures_on(client, game).keys() & {"3BV solved", "3BV/s", "Estimated time"}
    lose(game_of(race, bo))
    assert "Estimated time" in figures_on(client, game)


def test_only_a_win_without_beacons_has_the_nf_badge(client, ada):
    for game, badges in [(win(start(ada)), 1), (lose(start(ada)), 0)]:
        for page in ("result/", ""):
            assert client.get(f"/games/{game.pk}/{page}").text.count(">NF</abbr>") == badges
