"""Which games count, and in what order entrants stand."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from accounts import services as accounts
from games import services as games
from games.engine import Board
from games.engine.log import Entry, Kind
from stats.models import Placing, Totals
from stats.services import set_standing
from tests.games.support import end, lose, win, winning_cells
from tests.tournaments.support import MINUTE, close, enter, make_tournament, start_in, win_in
from tournaments import entering
from tournaments.models import Attempt, Entrant
from tournaments.standings import read_standings

pytestmark = pytest.mark.django_db


def table(tournament):
    return [(row.place, row.name, row.wins, row.time_ms) for row in read_standings(tournament).rows]


def names(tournament):
    return [row.name for row in read_standings(tournament).rows]


def test_best_times_counts_the_best_at_each_level_and_more_wins_beat_a_lower_sum():
    cup = make_tournament(easy=2, medium=1)
    idle, ada, bob, cy = enter(cup, "idle", "ada", "bob", "cyd")
    for ms in (30_000, 10_000, 20_000):
        win_in(cup, ada, ms)
        win_in(cup, cy, ms + 1)
    for level in ("easy", "easy", "medium"):
        win_in(cup, bob, 50_000, level=level)
    lose(start_in(cup, idle))
    assert table(cup) == [
        (1, "bob", 3, 150_000),
        (2, "ada", 2, 30_000),
        (3, "cyd", 2, 30_002),
        (None, "idle", 0, 0),
    ]
    assert not Totals.objects.exists()
    assert not Placing.objects.exists()


@pytest.mark.parametrize("format", ["best-times", "same-boards"])
def test_equal_scores_go_to_the_earlier_finish(format):
    cup = make_tournament(format)
    for player, minutes in zip(enter(cup, "later", "sooner"), (2, 1), strict=True):
        win_in(cup, player, started_at=cup.starts_at + minutes * MINUTE)
    assert names(cup) == ["sooner", "later"]


def test_a_win_under_the_least_3bv_does_not_count():
    cup = make_tournament()
    (ada,) = enter(cup, "ada")
    lucky = Board(9, 9, frozenset([*((x, 8) for x in range(9)), (4, 7)]))
    game = start_in(cup, ada, board=lucky)
    assert (win(game) if game.running else game).won
    assert table(cup) == [(None, "ada", 0, 0)]


def test_stopped_time_counts():
    cup = make_tournament()
    (ada,) = enter(cup, "ada")
    game = start_in(cup, ada)
    stop = [Entry(Kind.PAUSE, at=1_000), Entry(Kind.RESUME, at=41_000)]
    won = end(game, [*stop, *(Entry(Kind.OPEN, *cell, 50_000) for cell in winning_cells(game))])
    assert won.time_ms == 10_000
    assert table(cup) == [(1, "ada", 1, 50_000)]


@pytest.mark.parametrize("format", ["best-times", "same-boards"])
def test_a_game_counts_only_if_it_ends_inside_the_window(format):
    cup = make_tournament(format)
    for player, ms in zip(enter(cup, "late", "just"), (60_001, 60_000), strict=True):
        win_in(cup, player, ms, started_at=cup.ends_at - MINUTE)
    assert table(cup) == [(1, "just", 1, 60_000), (None, "late", 0, 0)]


def test_same_boards_goes_by_boards_then_their_time_then_cells():
    cup = make_tournament("same-boards")
    fewer, more, quick, both = enter(cup, "fewer", "more", "quick", "both")
    for player, ms in ((fewer, 20_000), (more, 20_000), (quick, 19_000), (both, 90_000)):
        win_in(cup, player, ms)
    win_in(cup, both, 90_000)
    lose(start_in(cup, fewer), ms=1_000)
    game = start_in(cup, more)
    opened = Entry(Kind.OPEN, *winning_cells(game)[0], 2_000)
    end(game, [opened, Entry(Kind.OPEN, *min(game.board.mines), 80_000)])
    assert table(cup) == [
        (1, "both", 2, 180_000),
        (2, "quick", 1, 19_000),
        (3, "more", 1, 20_000),
        (4, "fewer", 1, 20_000),
    ]


def test_a_held_or_disqualified_win_gives_way_to_the_next_best():
    cup = make_tournament(easy=1)
    ada, bob = enter(cup, "ada", "bob")
    best = win_in(cup, ada, 10_000)
    win_in(cup, ada, 30_000)
    win_in(cup, bob, 20_000)
    close(cup)
    for standing, first, provisional in [
        ("held", "bob", True),
        ("counted", "ada", False),
        ("disqualified", "bob", False),
    ]:
        set_standing(game=best, standing=standing)
        standings = read_standings(cup)
        assert (standings.rows[0].name, standings.provisional) == (first, provisional)
    assert table(cup)[1] == (2, "ada", 1, 30_000)


def test_the_removed_the_suspended_and_the_deleted_leave_the_standings():
    cup = make_tournament()
    removed, suspended, deleted, last = players = enter(cup, "rem", "sus", "del", "last")
    for number, player in enumerate(players):
        win_in(cup, player, 10_000 + number)
    last.user.is_staff = last.user.is_superuser = True
    running = start_in(cup, removed)
    entering.set_removed(tournament=cup, player_id=removed.pk, removed=True, by=last)
    accounts.suspend(user=suspended.user, until=timezone.now() + timedelta(days=1), reason="Rude")
    accounts.delete_account(user=deleted.user)
    assert table(cup) == [(1, "last", 1, 10_003)]
    assert games.abandon(game_id=running.pk) is None
    entering.set_removed(tournament=cup, player_id=removed.pk, removed=False, by=last)
    accounts.lift(user=suspended.user)
    assert names(cup) == ["rem", "sus", "last"]


def test_the_result_is_rebuilt_from_the_games(capsys):
    cups = make_tournament(), make_tournament("same-boards")
    for cup, player in zip(cups, enter(cups[0], "ada", "bob"), strict=True):
        win_in(cup, player)
        lose(start_in(cup, player))
        close(cup)
    before = [read_standings(cup) for cup in cups]
    Entrant.objects.update(wins=0, time_ms=0, cells=0, finished_at=None, parts=[])
    Attempt.objects.update(cells=0)
    call_command("rebuild_tournaments")
    call_command("rebuild_tournaments")
    assert capsys.readouterr().out == "Scores corrected: 2.\nNothing changed.\n"
    assert [read_standings(cup) for cup in cups] == before
