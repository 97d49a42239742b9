from datetime import timedelta
from random import Random

import pytest
from django.utils import timezone

from games import days
from games.engine.log import Entry, Kind
from stats.daily.streaks import streak_of
from stats.leaderboards import bands, keys
from stats.leaderboards.queries import PAGE_SIZE, read_for_all, read_page
from stats.leaderboards.ranking_rules import why_not_ranked
from stats.models import UNRANKED, Placing
from tests.games.support import SMALL, end, lose, make_player, start, win, winning_cells
from tests.stats.support import LUCKY, ago, best_times, start_daily, table, todays_daily

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("kind", ["daily", "stars"])
def test_both_ways_of_reading_a_board_agree_with_sorting_it(kind):
    rng, now = Random(1), timezone.now()
    board = todays_daily() if kind == "daily" else keys.STARS
    scores = [0, 63, 64, 9000, 9000, 9001, 9216, 70_000, UNRANKED] if kind == "daily" else [-1, -5]
    players = [make_player(f"P{n}") for n in range(60)]
    game = start(players[0])
    placings = Placing.objects.bulk_create(
        Placing(
            player=player,
            board=board.key,
            score=rng.choice(scores),
            achieved_at=now + timedelta(seconds=rng.randrange(3)),
            game=game,
        )
        for player in players
    )
    bands.recount()
    placings.sort(key=lambda row: (row.score, row.achieved_at, row.player_id))
    in_order = [row.score for row in placings]
    ranks = {
        row.player_id: (n if row.score < UNRANKED else None)
        if kind == "daily"
        else in_order.index(row.score) + 1
        for n, row in enumerate(placings, 1)
    }

    for n, player in enumerate(players):
        page = n % 4 + 1
        one = read_page(board, page=page, viewer_id=player.pk)
        assert one == read_for_all(board, page=page, viewer_ids=[player.pk])
        assert one.own[player.pk].rank == ranks[player.pk]
        on_page = list(ranks.items())[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
        assert [(row.player_id, row.rank) for row in one.rows] == on_page


def test_a_daily_ranks_clean_first_attempts_and_lists_everyone_else_below():
    day = ago(2)
    opens, closes = days.day_starts(day), days.ranking_closes(day)

    def attempt(name, minute):
        return start_daily(make_player(name), day, started_at=opens + timedelta(minutes=minute))

    loser = lose(attempt("Lost", 0)).player
    win(start_daily(loser, day), ms=1000)
    win(attempt("Hinted", 1), ms=1000, hinted=True)
    attempt("Playing", 2)
    win(attempt("Later", 4), ms=9000)
    win(attempt("Earlier", 3), ms=9000)
    last_minute = int((days.day_ends(day) - opens).total_seconds()) // 60 - 1
    assert win(attempt("In time", last_minute), ms=31 * 60_000).ended_at == closes
    late = win(attempt("Late", last_minute), ms=31 * 60_000 + 1)

    assert table(keys.daily(day, "easy")) == [
        (1, "Earlier", 9000),
        (2, "Later", 9000),
        (3, "In time", 31 * 60_000),
        (None, "Lost", "Hit a mine"),
        (None, "Hinted", "Won with a hint"),
        (None, "Playing", "Did not finish"),
        (None, "Late", "Won after closing"),
    ]
    assert streak_of(late.player).days == streak_of(loser).days == {day}


def test_any_win_keeps_the_streak_a_day_counts_once_and_a_missed_day_ends_it():
    ada = make_player("Ada")
    for days_ago in (7, 6, 5, 2):
        win(start_daily(ada, ago(days_ago)), hinted=days_ago == 6)
    win(start_daily(ada, ago(2), level="medium"))
    assert (streak_of(ada).current, streak_of(ada).best) == (0, 3)

    win(start_daily(ada, ago(1), level="medium"))
    lose(start_daily(ada))

    assert (streak_of(ada).current, streak_of(ada).best) == (2, 3)
    assert table(keys.STREAKS) == [(1, "Ada", 3)]
    assert not ada.totals.filter(mode="classic").exists()


def test_leaderboards_count_stopped_time_in_and_records_leave_it_out(client):
    ada = make_player("Ada")
    game = start(ada)
    opens = [Entry(Kind.OPEN, *cell, 25_000) for cell in winning_cells(game)]
    end(game, [Entry(Kind.PAUSE, at=4000), Entry(Kind.RESUME, at=20_000), *opens])

    assert ada.totals.get().record_ms == 9000
    assert table(best_times()) == [(1, "Ada", 25_000)]
    client.force_login(ada.user)
    shown = client.get(f"/games/{game.pk}/result/").text
    assert "Your time</dt><dd>0:09.000" in shown
    assert "with stops</dt><dd>0:25.000" in shown


@pytest.mark.parametrize(
    ("deal", "hinted", "reason"),
    [
        ({}, True, "with a hint"),
        ({"practice": True}, False, "practice"),
        ({"drawing": SMALL}, False, "Custom boards"),
        ({"board": LUCKY}, False, "its 3BV is 3, and Easy needs 10"),
    ],
)
def test_a_win_that_does_not_rank_says_why(client, deal, hinted, reason):
    ada = make_player("Ada")
    game = win(start(ada, **deal), hinted=hinted)
    client.force_login(ada.user)

    assert reason in why_not_ranked(game)
    assert reason in client.get(f"/games/{game.pk}/result/").text
    runs = {"win-streaks.easy.classic", "mastery.easy.classic"} if "3BV" in reason else set()
    assert set(Placing.objects.values_list("board", flat=True)) == runs


def test_the_two_styles_have_separate_boards():
    win(start(make_player("Ada"), style="no-guess"), ms=9000)
    assert table(best_times()) == []
    assert table(best_times(style="no-guess")) == [(1, "Ada", 9000)]
