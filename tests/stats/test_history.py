import random
from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from games.models import Game
from games.modes.practice import deal_from
from games.services import abandon, start_game
from replays.figures import estimated_ms, figures_of
from stats.profiles import history, history_views
from stats.profiles.history import read_history
from stats.profiles.sorting import COLUMNS
from stats.services import set_standing
from tests.games.support import SMALL, lose, make_player, start, win
from tests.rooms.support import game_of, make_room, run_race

from .support import ago, start_daily, win_with_beacons

pytestmark = pytest.mark.django_db

SHOWN = {
    "date": lambda game: game.started_at,
    "time": lambda game: game.time_ms,
    "estimate": estimated_ms,
    "3bv": lambda game: game.three_bv,
    "speed": lambda game: figures_of(game).speed,
    "clicks": lambda game: figures_of(game).clicks,
    "efficiency": lambda game: figures_of(game).efficiency,
}
SECRET_ORDERS = [
    {"sort": key, "order": order}
    for key in SHOWN.keys() - {"date", "time"}
    for order in ("asc", "desc")
]


def walk(player, viewer, size=3, **options):
    """Every page's games."""
    page = read_history(player, viewer, options, size=size)
    games = [line.game for line in page.lines]
    if page.older:
        games += walk(player, viewer, size, **page.filters, before=str(page.older))
    return games


@pytest.fixture
def varied(ada):
    """Games with ties of every figure and of the date, a head start, and one with no time."""
    rng, moments = random.Random(1), [timezone.now() - timedelta(hours=n) for n in range(4)]
    for _ in range(14):
        game = start(ada, seed=rng.randrange(4), started_at=rng.choice(moments))
        rng.choice([win, lose])(game, ms=rng.choice([7_000, 9_001, 30_000]))
    won = win(start(ada))
    win(start_game(player=ada, deal=deal_from(won, won.entries()[:6])), ms=100)
    lose(start(ada), ms=0)
    finished = list(ada.games.all())
    start(ada)
    return finished


def test_every_order_lists_each_game_once_by_the_figure_that_is_shown(ada, varied):
    assert SHOWN.keys() == COLUMNS.keys()
    for key, shown in SHOWN.items():
        for order in ("asc", "desc"):
            games = walk(ada, None, sort=key, order=order)
            assert sorted(game.pk for game in games) == sorted(game.pk for game in varied)
            known = [value for value in map(shown, varied) if value is not None]
            blanks = [None] * (len(varied) - len(known))
            assert list(map(shown, games)) == sorted(known, reverse=order == "desc") + blanks, key


def test_a_secret_games_place_is_the_same_in_every_order_until_the_viewer_may_see_it(ada, varied):
    bo, daily = make_player("Bo"), win(start_daily(ada), ms=1)
    for options in SECRET_ORDERS:
        games = walk(ada, bo, **options)
        after = games[games.index(daily) :]
        assert len(games) == len(varied) + 1
        assert all(SHOWN[options["sort"]](game) is None for game in after[1:])
        # Naming it as the page's start tells no more.
        assert walk(ada, bo, **options, before=str(daily.pk)) == after[1:]
    assert walk(ada, ada, sort="speed")[0] == daily
    lose(start_daily(bo))
    assert walk(ada, bo, sort="speed")[0] == daily


def test_a_running_races_game_has_no_place_even_for_its_own_player(ada):
    older, bo = [win(start(ada)), lose(start(ada))], make_player("Bo")
    race = run_race(make_room(ada, bo))
    raced = lose(game_of(race, ada), ms=1)
    for options in SECRET_ORDERS:
        assert walk(ada, ada, size=1, **options)[len(older) :] == [raced]
    lose(game_of(race, bo))
    assert walk(ada, ada, sort="speed")[0] == raced


def test_sight_keeps_a_game_out_of_its_place_even_if_nothing_foresaw_it(ada, monkeypatch):
    plain, daily = win(start(ada)), win(start_daily(ada), ms=1)
    monkeypatch.setattr(history, "_hidden_among", lambda *games, also: set())
    assert walk(ada, None, sort="speed") == [plain, daily]


def test_headers_filters_and_pages_keep_each_other(client, ada):
    for ms in range(27):
        win(start(ada, SMALL), ms=1000 + ms)
    flagged = win_with_beacons(start(ada, SMALL), ms=500)
    page = client.get("/players/Ada/games/?nf=1&sort=%20Time")
    assert str(flagged.pk) not in page.text
    assert page.text.count(">NF</abbr>") == 25
    assert page.text.count("aria-sort") == page.text.count('aria-sort="ascending"') == 1
    assert '<input type="hidden" name="sort" value="time">' in page.text
    queries = {header.key: header.query for header in page.context["headers"]}
    assert queries["time"] == "nf=1&sort=time&order=desc"
    assert (queries["date"], queries["speed"]) == ("nf=1", "nf=1&sort=speed&order=desc")
    assert f"?nf=1&amp;sort=time&amp;order=asc&amp;before={page.context['history'].older}" in (
        page.text
    )
    first = client.get("/api/v1/players/Ada/games/?sort=time&order=desc").json()
    rest = client.get(first["next"]).json()["games"]
    assert [game["time_ms"] for game in rest] == [1001, 1000, 500]


@pytest.mark.parametrize("options", [{"sort": "luck"}, {"order": "up"}, {"nf": "maybe"}])
def test_an_unknown_order_is_told_the_choices(client, ada, options):
    page = client.get(f"/players/Ada/games/?{urlencode(options)}")
    assert page.status_code == 400
    assert f"{next(iter(options))} must be one of" in page.text


def test_only_reading_a_whole_history_is_limited(client, ada, monkeypatch):
    monkeypatch.setattr(history_views, "WHOLE_READS_A_MINUTE", 1)
    paths = ["games/?sort=time", "games/?sort=3bv", "records/", "games/"]
    assert [client.get(f"/players/Ada/{path}").status_code for path in paths] == [
        200,
        429,
        429,
        200,
    ]


def steps(client, query=""):
    records = client.get(f"/players/Ada/records/{query}").context["records"]
    return {r.title: [(step.game.time_ms, step.gain_ms) for step in r.steps] for r in records}


def test_a_record_steps_only_with_a_faster_clean_win_that_counts(client, ada):
    win(start(ada), ms=30_000)
    win(start(ada), ms=30_000)
    win(start(ada), ms=1_000, hinted=True)
    win(start(ada, mode="practice", practice=True), ms=1_000)
    lose(start(ada), ms=1_000)
    abandon(game_id=start(ada).pk)
    doubted = win(start(ada), ms=2_000)
    best = win_with_beacons(start(ada), ms=20_500)
    win(start(ada), ms=25_000)
    win(start(ada, level="hard"), ms=90_000)
    win(start(ada, style="no-guess"), ms=40_000)
    win(start(ada, SMALL), ms=3_000)
    win(start_daily(ada, ago(1)), ms=50_000)
    win(start_daily(ada, ago(1)), ms=4_000)

    set_standing(game=doubted, standing="held")
    assert steps(client)["Easy classic"] == [(2_000, 28_000), (30_000, None)]
    set_standing(game=doubted, standing="disqualified")
    assert steps(client) == {
        "Hard classic": [(90_000, None)],
        "Easy classic": [(20_500, 9_500), (30_000, None)],
        "Easy no-guess": [(40_000, None)],
        "Easy Daily": [(50_000, None)],
        "5 × 5 classic, 3 mines": [(3_000, None)],
    }
    assert steps(client, "?nf=1&level=Beginner")["Easy classic"] == [
        (25_000, 5_000),
        (30_000, None),
    ]
    shown = client.get("/statistics/records/").text
    assert f'href="{best.get_absolute_url()}"' in shown
    assert "9.500&nbsp;s" in shown
    for totals in ada.totals.exclude(record_game=None):
        assert Game.objects.get(pk=totals.record_game_id).get_absolute_url() in shown


def test_a_private_players_steps_are_their_own(client):
    bo = make_player("Bo", private=True)
    assert client.get("/players/Bo/records/").status_code == 403
    client.force_login(bo.user)
    assert "No records here yet" in client.get("/players/Bo/records/").text
