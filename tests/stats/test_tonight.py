from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.views.play import DEFAULTS, read_choice
from stats.services import set_standing
from stats.tonight import figures, views
from stats.tonight.figures import Tonight, tonight_of
from tests.games.support import SMALL, lose, start, win

from .support import start_daily, start_platform

pytestmark = pytest.mark.django_db

EASY = read_choice(DEFAULTS)


def hours_ago(hours):
    return timezone.now() - timedelta(hours=hours)


def test_tonight_counts_free_play_of_one_kind_as_the_profile_does(ada):
    win(start(ada), ms=20_000)
    win(start(ada), ms=5_000, hinted=True)
    set_standing(game=win(start(ada), ms=1_000), standing="disqualified")
    set_standing(game=win(start(ada), ms=19_000), standing="held")
    lose(start(ada))
    start(ada)  # The next one replaces it.
    win(start(ada, level="medium"), ms=1_000)
    win(start(ada, style="no-guess"), ms=1_000)
    win(start(ada, practice=True), ms=1_000)
    win(start(ada, mode="offline", practice=True), ms=1_000)
    win(start_daily(ada), ms=1_000)
    win(start_platform(ada, 1), ms=1_000)
    start(ada)
    assert tonight_of(ada, EASY) == Tonight(7, 3, 19_000, [19_000, 5_000, 20_000])


def test_a_mean_is_of_the_last_wins_and_waits_until_there_are_enough(ada):
    means = []
    for seconds in range(1, 14):
        win(start(ada), ms=1000 * seconds)
        means.append([mean for _, mean in tonight_of(ada, EASY).means])
    assert means[3:5] == [[None, None], [3_000, None]]
    assert means[10:] == [[9_000, None], [10_000, 6_500], [11_000, 7_500]]


def test_midnight_does_not_end_tonight_and_a_long_break_does(ada, monkeypatch):
    midnight = datetime(2026, 3, 1, tzinfo=UTC)
    for hours, level in [(-9, "easy"), (-5, "easy"), (-2, "hard"), (1.9, "easy")]:
        win(start(ada, level=level, started_at=midnight + timedelta(hours=hours)))
    for hours, games in [(2, 2), (5.89, 2), (5.9, 0)]:
        monkeypatch.setattr(timezone, "now", lambda h=hours: midnight + timedelta(hours=h))
        assert tonight_of(ada, EASY).games == games


def test_a_game_left_running_overnight_does_not_join_two_evenings(ada):
    win(start(ada, started_at=hours_ago(21)))
    start(ada, started_at=hours_ago(20))
    lose(start(ada))
    assert tonight_of(ada, EASY) == Tonight(games=1)


def test_an_endless_run_is_cut_by_time_and_by_number(ada, monkeypatch):
    for hours in range(29, 0, -3):
        win(start(ada, started_at=hours_ago(hours)), ms=1000 * hours)
    assert tonight_of(ada, EASY).games == 8
    monkeypatch.setattr(figures, "MOST_GAMES", 3)
    assert tonight_of(ada, EASY) == Tonight(3, 3, 2_000, [2_000, 5_000, 8_000])


def test_each_custom_size_has_its_own_figures(client, ada):
    win(start(ada, SMALL), ms=4_000)
    for mines, wins in [(3, 1), (4, 0)]:
        page = client.get(f"/statistics/tonight/?level=custom&width=5&height=5&mines={mines}")
        assert page.context["tonight"].wins == wins


def test_a_first_visit_gets_no_figures_and_asks_about_no_game(client):
    with CaptureQueriesContext(connection) as queries:
        page = client.get("/")
    assert not [query for query in queries if "games_game" in query["sql"]]
    assert "stats/tonight." not in page.text
    assert "Mean of last" not in page.text


def test_the_panel_explains_a_bad_address_and_has_a_limit(client, ada, monkeypatch):
    monkeypatch.setattr(views, "REQUESTS_A_MINUTE", 1)
    assert "There is no style" in client.get("/statistics/tonight/?style=odd").text
    statuses = [client.get("/statistics/tonight/?level=Expert").status_code for _ in range(2)]
    assert statuses == [200, 429]
