"""NF times, 3BV/s, efficiency, win streaks and mastery, and the figures beside a time."""

from datetime import timedelta
from fractions import Fraction

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from accounts import services as accounts
from accounts.models import User
from accounts.visitors import Visitor, ensure_player
from games import days, services
from games.engine.log import Entry, Kind
from games.models import Standing
from games.visibility import Sight, sight
from stats.groups import follows
from stats.groups.services import create_group, join_group
from stats.leaderboards import feeds
from stats.leaderboards.figures import RankedFigures
from stats.leaderboards.filters import Choice
from stats.recording import store
from stats.services import rebuild_stats, set_standing
from tests.games.support import SMALL, end, lose, make_player, start, win, winning_cells
from tests.stats.support import (
    LUCKY,
    ago,
    board_of,
    start_daily,
    table,
    upgrade_again,
    win_with_beacons,
)

pytestmark = pytest.mark.django_db

BOARDS = ("times/?nf=1", "speed/?", "efficiency/?", "win-streaks/?", "mastery/?")
WINS = st.builds(
    RankedFigures, st.integers(10, 381), st.integers(1, 900), st.integers(1, 10**9), st.booleans()
)


def api(client, path):
    return client.get(f"/api/v1/leaderboards/{path}").json()


def listed(client, path):
    return [row["player"] for row in api(client, path)["rows"]]


def runs():
    """The leader's win streak and mastery."""
    return tuple(table(board_of(kind))[0][2] for kind in ("win-streaks", "mastery"))


def play(player, results):
    return [(win if result == "W" else lose)(start(player, board=LUCKY)) for result in results]


@given(WINS, WINS)
def test_the_higher_rate_has_the_lower_score(one, other):
    for score, cost in (("speed_score", "ranked_ms"), ("efficiency_score", "clicks")):
        mine, theirs = (Fraction(win.three_bv, getattr(win, cost)) for win in (one, other))
        assert (mine > theirs) == (getattr(one, score) < getattr(other, score))


def test_nf_times_hold_a_players_best_nf_win_and_their_sum_needs_three():
    ada, bo = make_player("Ada"), make_player("Bo")
    win(start(ada), ms=12_000)
    win_with_beacons(start(ada), ms=8000)
    win_with_beacons(start(bo), ms=9000)
    win(start(ada, level="medium"), ms=40_000)
    win_with_beacons(start(ada, level="hard"), ms=90_000)

    assert table(board_of("times")) == [(1, "Ada", 8000), (2, "Bo", 9000)]
    assert table(board_of("times", nf=1, period="week")) == [(1, "Ada", 12_000)]
    assert table(board_of("times", nf=1, level="sum")) == []
    win(start(ada, level="hard"), ms=100_000)
    assert table(board_of("times", nf=1, level="sum")) == [(1, "Ada", 152_000)]
    upgrade_again()
    assert rebuild_stats() == 0


def test_ranked_speed_counts_stopped_time_in(client, ada):
    game = start(ada)
    opens = [Entry(Kind.OPEN, *cell, 20_000) for cell in winning_cells(game)]
    game = end(game, [Entry(Kind.PAUSE, at=1000), Entry(Kind.RESUME, at=19_000), *opens])
    speed = game.three_bv / 20

    assert api(client, "speed/")["own"]["speed"] == speed
    assert api(client, "times/")["own"]["figures"] == {
        "three_bv": game.three_bv,
        "clicks": len(opens) + 1,
        "ranked_ms": 20_000,
        "no_flags": True,
        "speed": speed,
        "efficiency": game.three_bv / (len(opens) + 1),
    }
    assert f">{speed:.2f}<" in client.get("/leaderboards/times/").text
    assert f">{speed:.3f}<" in client.get("/leaderboards/speed/").text


def test_equal_rates_go_to_the_earlier_finish_and_equal_runs_share_a_rank():
    for name, beacons, ms in (("Ada", 2, 9000), ("Bo", 2, 8000), ("Cy", 1, 20_000)):
        game = start(make_player(name), started_at=days.day_starts(ago(1)))
        win_with_beacons(game, ms=ms, beacons=beacons)

    def ranks(kind):
        return [row[:2] for row in table(board_of(kind))]

    assert ranks("efficiency") == [(1, "Cy"), (2, "Bo"), (3, "Ada")]
    assert ranks("speed") == [(1, "Bo"), (2, "Ada"), (3, "Cy")]
    assert ranks("win-streaks") == ranks("mastery") == [(1, "Bo"), (1, "Ada"), (1, "Cy")]


def test_the_longest_key_is_stored():
    win(start(make_player("Ada"), level="medium", style="no-guess"))
    assert table(board_of("efficiency", level="medium", style="no-guess", period="month"))


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        (lambda ada: lose(start(ada)), (2, 3)),
        (lambda ada: win(start(ada), hinted=True), (2, 3)),
        (start, (2, 3)),
        (lambda ada: win(start(ada, board=LUCKY)), (4, 4)),
        (lambda ada: lose(start(ada, level="medium")), (3, 3)),
        (lambda ada: lose(start(ada, style="no-guess")), (3, 3)),
        (lambda ada: lose(start(ada, SMALL)), (3, 3)),
        (lambda ada: lose(start(ada, mode="practice", practice=True)), (3, 3)),
        (lambda ada: lose(start_daily(ada)), (3, 3)),
    ],
    ids=["loss", "hint", "left", "lucky", "level", "style", "custom", "practice", "daily"],
)
def test_what_breaks_a_run(ada, between, expected):
    play(ada, "WW")
    between(ada)
    play(ada, "W")
    assert runs() == expected


def test_a_guests_games_neither_add_to_a_run_nor_break_it(ada):
    play(ada, "W")
    play(ensure_player(Visitor(None, "guest")), "WWL")
    accounts.merge_guest(guest_key="guest", user=ada.user)
    play(ada, "W")
    assert runs() == (2, 2)


def test_a_run_goes_by_the_order_in_which_games_started(ada):
    play(ada, "W")
    slow = start(ada, slot="another")
    play(ada, "WW")
    services.abandon(game_id=slow.pk)
    assert runs() == (2, 3)


def test_mastery_is_the_best_100_games_in_a_row_and_no_end_reads_the_history(ada, monkeypatch):
    with monkeypatch.context() as patched:
        patched.delattr(store, "rebuild")
        play(ada, "WW" + "L" * 97 + "W")
        assert runs() == (2, 3)
        play(ada, "WW")  # The first two wins are too long ago.
        assert runs() == (3, 3)
        last = play(ada, "WL")[0]
    assert runs() == (4, 4)
    assert ada.placings.get(board=board_of("mastery").key).game == last
    upgrade_again()
    assert rebuild_stats() == 0


@pytest.mark.parametrize("standing", [Standing.HELD, Standing.DISQUALIFIED])
def test_a_win_that_is_set_aside_is_a_loss_until_it_counts_again(client, ada, standing):
    win(start(ada), ms=20_000)
    fast = win(start(ada), ms=5000)
    play(ada, "WW")
    before = [api(client, board) for board in BOARDS]

    set_standing(game=fast, standing=standing)
    assert runs() == (2, 3)
    assert api(client, "speed/")["own"]["speed"] == fast.three_bv / 20
    assert api(client, "times/?nf=1")["own"]["time_ms"] == 20_000

    set_standing(game=fast, standing=Standing.COUNTED)
    assert [api(client, board) for board in BOARDS] == before


def test_a_suspension_takes_a_player_off_every_board_until_it_is_lifted(client):
    bo = win(start(make_player("Bo"))).player
    accounts.suspend(user=bo.user, until=None, reason="Testing")
    assert [listed(client, board) for board in BOARDS] == [[]] * len(BOARDS)
    accounts.lift(user=bo.user)
    assert [listed(client, board) for board in BOARDS] == [["Bo"]] * len(BOARDS)


@pytest.mark.parametrize("board", BOARDS)
def test_a_board_narrows_to_a_group_or_to_those_followed(client, ada, board):
    bo, cy, _ = (win(start(make_player(name))).player for name in ("Bo", "Cy", "Di"))
    follows.follow(follower=ada, followed=bo)
    join_group(group=(group := create_group(owner=ada, name="Club")), player=cy)
    assert listed(client, f"{board}&among=following") == ["Bo"]
    assert listed(client, f"{board}&among={group.pk}") == ["Cy"]


@pytest.mark.parametrize("board", BOARDS)
def test_a_private_player_keeps_their_score_and_shows_nothing_else(client, ada, board):
    game = win(start(make_player("Bo")))
    User.objects.filter(username="Bo").update(private=True)

    [row] = api(client, board)["rows"]
    page = client.get(f"/leaderboards/{board}")

    assert (row["rank"], row["game"], row.get("figures")) == (1, None, None)
    assert not any(text in page.text for text in (str(game.pk), "data-unit", "<abbr"))
    report = f"/report/row/{page.context['choice'].board.key}/{game.player_id}/"
    assert report in page.text
    assert client.get(report).status_code == 200


def test_a_dailys_table_has_figures_only_once_anybody_may_see_its_mines(client, ada, monkeypatch):
    game = win(start_daily(ada))
    lose(start_daily(make_player("Bo")))
    query = f"?date={game.daily.date}"
    choice = Choice.read("daily", {"date": str(game.daily.date)})

    def shown_at(moment):
        monkeypatch.setattr(timezone, "now", lambda: moment)
        won, lost = api(client, f"daily/{query}")["rows"]
        assert lost["figures"] is None
        tables = [client.get(path + query).text for path in ("/leaderboards/daily/", "/daily/")]
        tables.append(feeds.draw((choice, None), frozenset([ada.pk]), None).html)
        return {
            sight(None, game) is Sight.EVERYTHING,
            won["figures"] is not None,
            *(text in html for html in tables for text in ('class="num figure"', "<abbr")),
        }

    assert shown_at(game.ended_at) == {False}
    assert shown_at(game.daily.closes_at - timedelta(seconds=1)) == {False}
    assert shown_at(game.daily.closes_at) == {True}


@pytest.mark.parametrize(
    ("value", "expected"), [("1", True), (" TRUE ", True), (True, True), (0, False), ("", False)]
)
def test_nf_is_read_from_an_address_or_from_json(value, expected):
    choice = Choice.read("times", {"nf": value})
    assert choice.board.no_flags is expected
    assert Choice.read("times", choice.options) == choice


@pytest.mark.parametrize(
    ("path", "cause"), [("times/?nf=maybe", "nf must be one of"), ("speed/?level=sum", "sum")]
)
def test_an_option_that_a_board_lacks_is_named(client, path, cause):
    assert cause in api(client, path)["error"]["message"]
