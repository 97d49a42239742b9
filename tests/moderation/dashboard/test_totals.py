"""What admin's charts count, when it is counted, and how it is drawn."""

from datetime import UTC, date, datetime, timedelta

import pytest
from django.utils import timezone

from accounts.models import User
from core.jobs import registry
from games import days
from games.models import Game
from moderation.dashboard import charts, totals
from moderation.models import DayTotals
from tests.games.support import lose, make_player, start
from tests.rooms.support import deal_coop, make_guest, make_players, make_room

run_job = registry["moderation.count_days"].work


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(*parts):
        monkeypatch.setattr(timezone, "now", lambda: datetime(*parts, tzinfo=UTC))

    return set_to


def figures(day):
    row = totals.recent_days()[day]
    return row.players, row.sign_ups, row.games


def test_guests_practice_partners_and_demo_players_count_but_not_race_bots_or_private_games(ada):
    lose(start(ada))
    start(ada, mode="practice", slot="practice", practice=True)
    start(make_guest())
    deal_coop(make_room(ada, *make_players("Partner"), kind="coop"))
    start(make_player("Demo Bot", is_bot=True))
    start(None, mode="race", slot="")
    for mode in ("offline", "imported"):
        start(make_player(mode), mode=mode, slot="")
    assert figures(days.today()) == (4, 5, 5)


def test_days_are_the_sites_and_are_counted_again_in_another_zone(ada, settings, set_clock):
    # Lisbon's 28 March has 23 hours, and ends at 23:00 UTC.
    for hour, minute in ((0, 0), (22, 59), (23, 0)):
        lose(start(ada, started_at=datetime(2027, 3, 28, hour, minute, tzinfo=UTC)))
    set_clock(2027, 3, 30, 12)
    for zone, games in (("UTC", [3, 0]), ("Europe/Lisbon", [2, 1])):
        settings.TIME_ZONE = zone
        run_job()
        assert [figures(date(2027, 3, day))[2] for day in (28, 29)] == games


def test_a_day_is_counted_until_it_has_settled_and_then_outlives_its_accounts(
    ada, set_clock, django_assert_num_queries
):
    day, late = date(2027, 1, 5), datetime(2027, 1, 5, 23, 59, 59, tzinfo=UTC)
    User.objects.update(date_joined=late)
    for games, moment in enumerate([(5, 23, 59, 59), (6, 0, 0, 30), (6, 0, 1, 30)], 1):
        set_clock(2027, 1, *moment)
        lose(start(ada, started_at=late))
        run_job()
        assert figures(day) == (1, 1, games)
    ada.user.delete()
    assert not Game.objects.exists()
    with django_assert_num_queries(6):  # The rows, today's four counts, and storing those.
        run_job()
    assert figures(day) == (1, 1, 3)
    assert DayTotals.objects.count() == 31


def test_a_new_sites_past_is_stored_without_counting(ada, django_assert_num_queries):
    lose(start(ada))
    with django_assert_num_queries(11):
        run_job()
    assert [figures(day) for day in totals.recent_days()] == [(0, 0, 0)] * 29 + [(1, 1, 1)]

    DayTotals.objects.all().delete()
    User.objects.update(date_joined=days.day_starts(yesterday := days.today() - days.ONE_DAY))
    run_job()
    assert figures(yesterday) == (0, 1, 0)


def test_today_is_live_until_it_is_large(ada, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(totals, "MOST_COUNTED_LIVE", 1)
    lose(start(ada))
    run_job()
    lose(start(ada))
    assert figures(days.today())[2] == 2
    run_job()
    lose(start(ada))
    with django_assert_num_queries(1):
        assert figures(days.today())[2] == 2


def drawn(counts):
    """Chart these counts, the last of which is today's. The days before them had none."""
    first = date(2027, 1, 1)
    rows = {
        first + timedelta(days=place): (
            None if count is None else DayTotals(players=count, sign_ups=0, games=count)
        )
        for place, count in enumerate([0] * (30 - len(counts)) + counts)
    }
    return charts.charts_of(rows)


def test_bars_stand_at_their_days_on_a_scale_from_zero():
    *_, games = drawn([1, 0, 3_100, 1_000])
    assert [tick.label for tick in games.values] == ["4,000", "2,000", "0"]
    assert [(bar.label, int(bar.x), bar.height, bar.own) for bar in games.bars] == [
        ("27 Jan: 1", 87, charts.LOWEST_BAR, False),
        ("29 Jan: 3,100", 93, 77.5, False),
        ("30 Jan: 1,000", 97, 25, True),
    ]
    assert games.today == 1_000


@pytest.mark.parametrize(
    ("counts", "players", "games"),
    [
        ([2] * 7 + [3] * 6 + [4], "3.1 a day in the last 7 full days, up from 2 the", "22 in"),
        ([900] * 7 + [0] * 7, "0 a day in the last 7 full days, down from 900", "from 6,300 the"),
        ([1] * 14, "1 a day in the last 7 full days, the same as the week before.", "7 in"),
        ([], "None in the 14 days before.", "None in"),
        ([None] + [1] * 13, "still being counted", "still being counted"),
    ],
)
def test_whole_weeks_are_compared(counts, players, games):
    first, _, last = drawn([*counts, 99])
    assert players in first.comparison
    assert games in last.comparison
