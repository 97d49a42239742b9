"""What everybody asks for at once: it stays cheap, and its cached rows stay true."""

import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import User
from games import days
from stats.daily.own_games import daily_games, most_telling
from stats.leaderboards import bands
from stats.leaderboards.queries import PAGE_SIZE, place_of
from tests.games.support import lose, make_player, start, win
from tests.stats.support import ago, start_daily, todays_daily

pytestmark = pytest.mark.django_db


def row_of(client, player, path="/daily/"):
    page = client.get(path).text
    return re.search(rf'<tr data-player="{player.pk}".*?</tr>', page, re.S)[0]


def queries_for(client, path):
    with CaptureQueriesContext(connection) as seen:
        assert client.get(path).status_code == 200
    return len(seen)


def test_the_front_page_and_the_daily_add_few_queries_to_a_plain_pages(client, ada):
    plain = queries_for(client, "/guide/")
    assert queries_for(client, "/") == plain + 3
    assert queries_for(client, "/daily/") == plain + 5
    for n in range(PAGE_SIZE):
        win(start_daily(make_player(f"Player {n}")), ms=9000 + n)
    assert queries_for(client, "/daily/") == plain + 6
    start_daily(ada)
    assert queries_for(client, "/daily/") == plain + 7


def test_recording_a_dailys_start_takes_four_queries(ada):
    with CaptureQueriesContext(connection) as seen:
        start_daily(ada)
    assert sum("stats_" in query["sql"] for query in seen) == 4
    assert bands.recount() == 0


def test_a_row_follows_a_rename_and_privacy_at_once(client):
    bo = make_player("Bo")
    game = win(start_daily(bo))
    assert game.get_absolute_url() in row_of(client, bo)
    User.objects.filter(player=bo).update(username="Cy", private=True)
    row = row_of(client, bo)
    assert "<bdi>Cy</bdi>" in row
    assert game.get_absolute_url() not in row
    assert ">Report<" in row


def test_a_row_is_marked_only_for_its_own_player(client, ada):
    win(start_daily(ada))
    assert 'class="me"' in row_of(client, ada)
    client.force_login(make_player("Bo").user)
    assert 'class="me"' not in row_of(client, ada)


def test_a_streaks_row_stops_burning_when_a_day_is_missed(client, ada, monkeypatch):
    win(start_daily(ada))
    assert "Still burning" in row_of(client, ada, "/leaderboards/streaks/")
    later = days.today() + timedelta(days=2)
    monkeypatch.setattr(days, "today", lambda: later)
    assert "Still burning" not in row_of(client, ada, "/leaderboards/streaks/")


def test_the_calendar_shows_each_viewer_their_own_days(client, ada):
    win(start_daily(ada))
    assert client.get("/daily/").text.count('class="day kept"') == 1
    client.force_login(make_player("Bo").user)
    assert 'class="day kept"' not in client.get("/daily/").text


def test_equal_times_are_placed_by_finish_and_then_by_player():
    noon = days.day_starts(days.today()) + timedelta(hours=12)
    players = [make_player(name) for name in ("Bo", "Cy", "Di")]
    for player, seconds in zip(players, (1, 0, 0), strict=True):
        win(start_daily(player, started_at=noon + timedelta(seconds=seconds)))
    assert [place_of(todays_daily(), player.pk)[0].rank for player in players] == [3, 1, 2]


def test_the_page_reads_running_dailies_first_attempts_and_wins(ada):
    start(ada)
    win(start_daily(ada, ago(2)))
    left = start_daily(ada, ago(1), level="hard")
    first, _second = lose(start_daily(ada)), lose(start_daily(ada))
    third, fourth = win(start_daily(ada)), win(start_daily(ada))
    start_daily(make_player("Bo"))

    games = daily_games(ada, days.today())

    assert [game.id for game in games] == [fourth.pk, third.pk, first.pk, left.pk]
    assert (games[-1].day, games[-1].running) == (ago(1), True)
    assert most_telling(games, days.today(), "easy").id == third.pk
    assert most_telling(games, days.today(), "hard") is None
