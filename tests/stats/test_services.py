import pytest

from accounts import services as accounts
from games.models import Standing
from stats.daily.streaks import streak_of
from stats.expedition.platforms import stair_of, stars_on
from stats.leaderboards import keys
from stats.leaderboards.queries import read_for_all
from stats.leaderboards.ranking_rules import why_not_ranked
from stats.services import rebuild_stats, set_standing, set_voided
from tests.games.support import lose, make_player, start, win
from tests.stats.support import best_times, start_daily, start_platform, table, todays_daily

pytestmark = pytest.mark.django_db


def test_the_next_best_time_takes_a_disqualified_ones_place_until_it_is_restored(ada):
    win(start(ada), ms=20_000)
    best = win(start(ada), ms=9_000)

    assert set_standing(game=best, standing=Standing.DISQUALIFIED)
    totals = ada.totals.get()
    assert (totals.started, totals.won, totals.record_ms, totals.streak) == (2, 1, 20_000, 0)
    assert table(best_times()) == [(1, "Ada", 20_000)]
    assert not set_standing(game=best, standing=Standing.DISQUALIFIED)

    set_standing(game=best, standing=Standing.COUNTED)
    totals = ada.totals.get()
    assert (totals.won, totals.record_ms, totals.streak) == (2, 9_000, 2)
    assert table(best_times()) == [(1, "Ada", 9_000)]


def test_a_held_win_is_off_the_leaderboards_but_keeps_the_players_own_figures(ada):
    for game in (win(start(ada), ms=9_000), win(start_daily(ada))):
        set_standing(game=game, standing=Standing.HELD)
        assert "held for review" in why_not_ranked(game)

    assert table(best_times()) == table(todays_daily()) == []
    assert ada.totals.get(mode="classic").record_ms == 9_000
    assert streak_of(ada).current == 1


def test_a_disqualified_game_earns_no_star_and_no_streak_day(ada):
    games = [win(start_daily(ada)), win(start_platform(ada, 1))]
    for standing, earned in ((Standing.DISQUALIFIED, 0), (Standing.COUNTED, 1)):
        for game in games:
            set_standing(game=game, standing=standing)
        assert streak_of(ada).best == stars_on(stair_of(ada)) == earned
        for board in (keys.STREAKS, keys.STARS, todays_daily()):
            assert len(table(board)) == earned


def test_a_voided_daily_loses_its_ranking_and_keeps_streaks(ada):
    game = win(start_daily(ada), ms=9_000)

    assert set_voided(daily=game.daily, voided=True)
    assert table(todays_daily()) == [(None, "Ada", 9_000)]
    assert read_for_all(todays_daily()).rows[0].rank is None
    assert "voided" in why_not_ranked(game)
    assert table(keys.STREAKS) == [(1, "Ada", 1)]

    set_voided(daily=game.daily, voided=False)
    assert table(todays_daily()) == [(1, "Ada", 9_000)]


def test_a_suspended_players_rows_leave_and_come_back(ada):
    win(start_daily(ada), ms=9_000)
    win(start_daily(make_player("Bo")), ms=12_000)
    running = start(ada)

    accounts.suspend(user=ada.user, until=None, reason="Testing")
    win(running, ms=7_000)
    assert table(todays_daily()) == [(1, "Bo", 12_000)]
    assert table(best_times()) == []
    assert rebuild_stats() == 0

    accounts.lift(user=ada.user)
    assert table(todays_daily()) == [(1, "Ada", 9_000), (2, "Bo", 12_000)]
    assert table(best_times()) == [(1, "Ada", 7_000)]


def test_a_deleted_account_leaves_no_gap_in_the_ranks(ada, client):
    bo = make_player("Bo")
    win(start(ada), ms=9_000)
    client.force_login(bo.user)
    for game in (win(start(bo), ms=12_000), lose(start_daily(bo)), win(start_platform(bo, 1))):
        assert client.get(f"/games/{game.pk}/result/").status_code == 200

    accounts.delete_account(user=ada.user)

    assert table(best_times()) == [(1, "Bo", 12_000)]
    assert rebuild_stats() == 0
