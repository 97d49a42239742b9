"""The running totals against a rebuild, and both against a naive reading of the rules."""

import threading
from datetime import timedelta
from io import StringIO
from itertools import compress, groupby

import pytest
from django.core.management import call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts import services as accounts
from accounts.visitors import Visitor, ensure_player
from games import days, services
from games.engine import LEVELS
from games.engine.log import Entry, Kind
from games.models import Game, Standing
from stats.daily.streaks import streak_of
from stats.leaderboards import keys
from stats.leaderboards.keys import SUM, Period
from stats.models import Band, Placing, Totals
from stats.services import rebuild_stats, set_standing
from tests.games.support import SMALL, lose, make_player, start, win, winning_cells
from tests.stats.support import (
    LUCKY,
    ago,
    best_times,
    board_of,
    start_daily,
    start_platform,
    table,
    upgrade_again,
    win_with_beacons,
)

pytestmark = pytest.mark.django_db

PLAYS = st.tuples(
    st.just("play"),
    st.sampled_from(["ada", "ada", "bo", "guest"]),
    st.sampled_from([*LEVELS, "easy", "easy", "lucky", "daily", "daily", "platform", "practice"]),
    st.sampled_from(["win", "win", "win", "flagged", "hinted", "lose", "leave"]),
    st.sampled_from([9000, 9000, 9100, 30_000]),
    st.sampled_from([1, 2, 3, 9]),
)
RULINGS = st.tuples(st.just("rule"), st.integers(0, 30), st.sampled_from(Standing))
EVENTS = st.tuples(st.sampled_from(["merge", "suspend", "lift"]))


def play(player, what, ending, ms, days_ago, *, step):
    at = days.day_starts(ago(days_ago)) + timedelta(minutes=step)
    if what == "daily" and not player.is_guest:
        for running in player.games.filter(mode="daily", status="playing"):
            services.abandon(game_id=running.pk)
        game = start_daily(player, ago(days_ago), started_at=at)
    elif what == "platform":
        game = start_platform(player, min(days_ago, player.platforms.count() + 1), started_at=at)
    elif what in LEVELS:
        game = start(player, level=what, seed=step % 3, started_at=at)
    elif what == "lucky":
        game = start(player, board=LUCKY, started_at=at)
    else:
        game = start(player, mode="practice", slot="practice", practice=True, started_at=at)
    if ending == "lose":
        lose(game)
    elif ending == "flagged":
        win_with_beacons(game, ms=ms)
    elif ending != "leave":
        win(game, ms=ms, hinted=ending == "hinted")
    return game


def check_leaderboards(player, level, games):
    good = [g.won and not g.hints and g.standing == Standing.COUNTED for g in games]
    wins = [g for g in compress(games, good) if g.three_bv >= LEVELS[level].least_three_bv]
    for kind, nf, best, scores in (
        ("times", 0, min, [g.ranked_ms for g in wins]),
        ("times", 1, min, [g.ranked_ms for g in wins if g.no_flags]),
        ("speed", 0, max, [g.three_bv * 1000 / g.ranked_ms for g in wins]),
        ("efficiency", 0, max, [g.three_bv / g.clicks for g in wins]),
        ("win-streaks", 0, max, [len(list(run)) for won, run in groupby(good) if won]),
        ("mastery", 0, max, [sum(good)] if any(good) else []),
    ):
        rows = table(board_of(kind, level=level, nf=nf))
        shown = [score for _, name, score in rows if name == player.name]
        assert shown == ([best(scores)] if scores and not player.user.suspended_until else []), kind


def check_against_the_rules(player):
    games = list(player.games.order_by("started_at"))
    won = [g for g in games if g.won and g.standing != Standing.DISQUALIFIED]
    for level in LEVELS:
        played = [g for g in games if (g.mode, g.level) == ("classic", level)]
        wins = [g for g in played if g in won]
        ends = [g in won for g in played if not g.running]
        runs = [len(list(run)) * good for good, run in groupby(ends)] or [0]
        totals = player.totals.filter(mode="classic", level=level).first() or Totals()
        assert (totals.started, totals.won) == (len(played), len(wins))
        assert (totals.streak, totals.best_streak) == (runs[-1], max(runs))
        assert totals.won_ms == sum(g.time_ms for g in wins)
        assert totals.record_ms == min((g.time_ms for g in wins if not g.hints), default=None)
        check_leaderboards(player, level, [g for g in played if g.signed_in and not g.running])
    assert streak_of(player).days == {g.daily.date for g in won if g.attempt}
    assert set(player.platforms.filter(star=True).values_list("number", flat=True)) == {
        g.platform for g in won if g.platform and not g.hints
    }


@settings(max_examples=30)
@given(st.lists(st.one_of(*[PLAYS] * 3, RULINGS, EVENTS), min_size=8, max_size=20))
@pytest.mark.slow
def test_the_running_totals_equal_a_rebuild_an_upgrade_and_the_rules(steps):
    with transaction.atomic():
        players, games = {"ada": make_player("Ada"), "bo": make_player("Bo")}, []
        user = players["ada"].user
        for step, (verb, *details) in enumerate(steps):
            if verb == "play":
                player = players.get(details[0]) or ensure_player(Visitor(None, "guest"))
                games.append(play(player, *details[1:], step=step))
            elif verb == "rule" and games:
                set_standing(game=games[details[0] % len(games)], standing=details[1])
            elif verb == "merge":
                accounts.merge_guest(guest_key="guest", user=user)
            elif verb == "suspend":
                accounts.suspend(user=user, until=None, reason="Testing")
            elif verb == "lift":
                accounts.lift(user=user)
        for player in players.values():
            check_against_the_rules(player)
        assert rebuild_stats() == 0
        upgrade_again()
        assert rebuild_stats() == 0
        transaction.set_rollback(True)


def test_rebuild_stats_repairs_wrong_missing_and_stray_rows():
    ada = make_player("Ada")
    game = win(start(ada), ms=9000)
    Totals.objects.update(won=7)
    Placing.objects.filter(board=best_times().key).delete()
    Placing.objects.create(
        player=ada, board="stars", score=-9, achieved_at=game.ended_at, game=game
    )
    Band.objects.update(size=40)

    said = StringIO()
    call_command("rebuild_stats", stdout=said)
    call_command("rebuild_stats", stdout=said)

    assert said.getvalue() == "Rows corrected: 22.\nNothing changed.\n"
    assert ada.totals.get().won == 1
    assert (table(best_times()), table(keys.STARS)) == ([(1, "Ada", 9000)], [])


def test_a_resent_last_move_counts_once():
    ada = make_player("Ada")
    game = start(ada)
    moves = [Entry(Kind.OPEN, *cell, 9000) for cell in winning_cells(game)]
    for _ in range(2):
        services.finish(game_id=game.pk, number=2, entries=moves)
    totals = ada.totals.get()
    assert (totals.started, totals.won, totals.streak) == (1, 1, 1)


@pytest.mark.django_db(transaction=True)
def test_games_that_end_at_once_each_count_once():
    players = [make_player(name) for name in ("Ada", "Bo")]
    games = [start(player, slot=f"slot-{n}") for player in players for n in range(2)]
    together = threading.Barrier(2 * len(games))

    def finish(game, moves):
        try:
            together.wait()
            services.finish(game_id=game.pk, number=2, entries=moves)
        finally:
            connection.close()

    moves = [Entry(Kind.OPEN, *cell, 9000) for cell in winning_cells(games[0])]
    threads = [threading.Thread(target=finish, args=(game, moves)) for game in games * 2]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    assert list(Totals.objects.values_list("started", "won", "streak")) == [(2, 2, 2)] * 2
    assert rebuild_stats() == 0


def test_a_merge_counts_once_keeps_the_better_of_each_platform_and_ranks_nothing():
    ada, guest = make_player("Ada"), ensure_player(Visitor(None, "guest"))
    win(start(ada), ms=20_000)
    win(start_platform(ada, 1), ms=8000)
    win(start_platform(ada, 2), ms=1000, hinted=True)
    win(start(guest), ms=9000)
    for number in (1, 2, 3):
        win(start_platform(guest, number), ms=9000)

    for _ in range(2):
        accounts.merge_guest(guest_key="guest", user=ada.user)

    totals = ada.totals.get()
    assert (totals.started, totals.won, totals.record_ms) == (2, 2, 9000)
    best = ada.platforms.order_by("number").values_list("best_ms", "star")
    assert list(best) == [(8000, True), (9000, True), (9000, True)]
    assert table(best_times()) == [(1, "Ada", 20_000)]
    assert table(keys.STARS) == [(1, "Ada", 1)]


def test_a_game_counts_as_started_at_once_and_as_lost_when_replaced():
    ada = make_player("Ada")
    win(start(ada))
    start(ada)
    assert (ada.totals.get().started, ada.totals.get().streak) == (2, 1)
    start(ada, SMALL)
    assert ada.totals.get(level="easy").streak == 0


def test_the_sum_needs_all_three_levels_within_its_period():
    ada = make_player("Ada")
    win(start(ada, level="hard", started_at=days.day_starts(ago(40))), ms=100_000)
    win(start(ada, level="medium"), ms=40_000)
    assert table(best_times(SUM)) == []
    win(start(ada), ms=9000)
    win(start(ada), ms=8000)
    assert table(best_times(SUM)) == [(1, "Ada", 148_000)]
    assert table(best_times(SUM, Period.MONTH)) == []


def test_a_period_holds_the_games_that_started_in_it():
    ada = make_player("Ada")
    for period, ms in ((Period.TODAY, 9000), (Period.WEEK, 8000), (Period.MONTH, 7000)):
        Game.objects.all().delete()
        rebuild_stats()
        opens = days.day_starts(period.first_day(days.today()))
        win(start(ada, started_at=opens - timedelta(seconds=1)), ms=3000)
        win(start(ada, started_at=opens), ms=ms)
        assert table(best_times(period=period)) == [(1, "Ada", ms)]
        assert table(best_times()) == [(1, "Ada", 3000)]


@pytest.mark.parametrize(
    ("begin", "end", "queries"),
    [(start, lose, 2), (start, win, 5), (start_daily, win, 7)],
    ids=["loss", "record", "daily"],
)
def test_recording_an_end_takes_few_queries(begin, end, queries):
    game = begin(make_player("Ada"))
    with CaptureQueriesContext(connection) as seen:
        end(game)
    assert sum("stats_" in query["sql"] for query in seen) == queries
