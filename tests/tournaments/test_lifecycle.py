"""The start, the close and their notices, however late or often the job runs."""

from functools import partial

import pytest
from django.utils import timezone

from accounts import services as accounts
from games.models import Game
from moderation import fairplay_checks
from moderation.models import Notice
from stats.services import set_standing
from tests.accounts.support import at_once
from tests.games.support import playing, win
from tests.support.waiting import wait_until
from tests.tournaments.support import (
    MINUTE,
    close,
    end_window,
    enter,
    make_tournament,
    run_jobs,
    start_in,
    win_in,
)
from tournaments import jobs, lifecycle
from tournaments.models import Tournament
from tournaments.scoring import rebuild
from tournaments.standings import read_standings


def notices():
    found = list(Notice.objects.exclude(link="").values_list("player__user__username", "text"))
    assert len(dict(found)) == len(found)
    return dict(found)


def move(tournament, **times):
    Tournament.objects.filter(pk=tournament.pk).update(**times)
    tournament.refresh_from_db()


def test_boards_are_laid_before_the_start_and_early_entrants_are_told_of_it_once(db):
    cup = make_tournament("same-boards", starts_in=60 * MINUTE, easy=5)
    enter(cup, "early")
    run_jobs(cup)
    assert (cup.due_at, cup.boards.count()) == (cup.starts_at - lifecycle.LAID_AHEAD, 0)
    move(cup, starts_at=timezone.now() + MINUTE)
    run_jobs(cup)
    assert (cup.due_at < cup.starts_at, cup.boards.count()) == (True, 4)
    run_jobs(cup)
    assert (cup.due_at, notices()) == (cup.starts_at, {})
    assert [board.board.three_bv >= 10 for board in cup.boards.all()] == [True] * 5
    move(cup, starts_at=timezone.now())
    enter(cup, "late")
    run_jobs(cup)
    assert (cup.due_at, notices()) == (cup.ends_at, {"early": "“Winter cup” has started."})
    assert Notice.objects.get().link == cup.get_absolute_url()
    Notice.objects.all().delete()
    run_jobs(cup)
    assert notices() == {}


def test_the_close_ends_running_games_without_counting_them_and_tells_each_place(db):
    cup = make_tournament("same-boards")
    ada, bob = enter(cup, "ada", "bob")
    win_in(cup, ada)
    cut_off = start_in(cup, bob)
    close(cup)
    cut_off.refresh_from_db()
    assert (cut_off.status, cup.state, cup.due_at) == ("abandoned", "finished", None)
    assert notices() == {
        "ada": "“Winter cup” has ended. You came 1st of 1.",
        "bob": "“Winter cup” has ended. No game of yours counted.",
    }


def test_a_win_that_came_in_time_counts_though_it_is_stored_after_the_close(db):
    cup = make_tournament()
    ada, bob = enter(cup, "ada", "bob")
    in_flight, cut_off = start_in(cup, ada), start_in(cup, bob)
    end_window(cup)
    run_jobs(cup)
    assert (cup.state, notices()) == ("finished", {})
    win(in_flight)
    move(cup, ends_at=cup.ends_at - lifecycle.WAIT_FOR_MOVES)
    run_jobs(cup)
    assert notices()["ada"].endswith("You came 1st of 1.")
    assert Game.objects.get(pk=cut_off.pk).status == "abandoned"


def test_a_crowd_is_worked_off_in_batches(db, monkeypatch):
    for name in ("lifecycle.GAMES_ENDED", "notices.NOTICES_SENT", "notices.PLAYERS_LOCKED"):
        monkeypatch.setattr(f"tournaments.{name}", 2)
    monkeypatch.setattr(lifecycle, "WAIT_FOR_MOVES", 0 * MINUTE)
    cup = make_tournament()
    for player in enter(cup, "one", "two", "three"):
        start_in(cup, player)
    end_window(cup)
    progress = []
    for _ in range(3):
        jobs.advance_tournaments()
        progress.append((Game.objects.filter(status="playing").count(), len(notices())))
    assert progress == [(1, 0), (0, 2), (0, 3)]
    assert not Tournament.objects.exclude(due_at=None).exists()


def test_places_wait_for_the_checks_but_not_for_ever(db, settings):
    settings.FAIR_PLAY = True
    cup = make_tournament()
    (ada,) = enter(cup, "ada")
    win_in(cup, ada)
    close(cup)
    assert (read_standings(cup).provisional, notices()) == (True, {})
    move(cup, closed_at=cup.closed_at - lifecycle.WAIT_FOR_CHECKS)
    run_jobs(cup)
    assert notices()["ada"].endswith("You came 1st of 1. The result is provisional.")
    fairplay_checks.waiting().update(failures=fairplay_checks.MOST_FAILURES + 1)
    assert not read_standings(cup).provisional


def test_the_notice_of_a_place_names_a_hold(db):
    cup = make_tournament()
    ada, bob = enter(cup, "ada", "bob")
    win_in(cup, bob)
    for player in (ada, bob):
        set_standing(game=win_in(cup, player), standing="held")
    close(cup)
    assert {name: text.split(". ")[1] for name, text in notices().items()} == {
        "ada": "Your win is held for review",
        "bob": "You came 1st of 1, with a win held for review",
    }


def test_a_change_is_news_only_where_it_touches_the_podium(db, django_capture_on_commit_callbacks):
    cup = make_tournament()
    players = enter(cup, "one", "two", "three", "four", "five")
    games = [win_in(cup, player, 10_000 + number) for number, player in enumerate(players)]
    close(cup)

    def news_of(change):
        Notice.objects.all().delete()
        with django_capture_on_commit_callbacks(execute=True):
            change()
        jobs.advance_tournaments()
        return {name: text.partition("changed. ")[2] for name, text in notices().items()}

    assert news_of(partial(set_standing, game=games[1], standing="disqualified")) == {
        "two": "No game of yours counted.",
        "three": "You came 2nd of 4.",
        "four": "You came 3rd of 4.",
    }
    assert news_of(partial(accounts.rename, user=players[0].user, name="uno")) == {}
    assert news_of(partial(accounts.delete_account, user=players[3].user)) == {
        "five": "You came 3rd of 3."
    }


@pytest.mark.postgres
def test_two_closers_and_a_last_win_at_once_give_one_result(transactional_db):
    cup = make_tournament("same-boards")
    *others, last = enter(cup, "one", "two", "three", "last")
    for player in others:
        win_in(cup, player, 20_000)
    in_flight = start_in(cup, last)
    end_window(cup)
    at_once(jobs.advance_tournaments, jobs.advance_tournaments, partial(win, in_flight, ms=10_000))
    run_jobs(cup)
    rows = read_standings(cup).rows
    assert rows[0].name == "last"
    assert {name: text.split()[-3][0] for name, text in notices().items() if "came" in text} == {
        row.name: str(row.place) for row in rows if row.place
    }
    assert rebuild(cup) == 0


@pytest.mark.either_database
def test_a_site_that_is_down_across_the_start_and_the_end_gives_one_result(make_site):
    site = make_site()
    cup = make_tournament("same-boards", starts_in=60 * MINUTE)
    ada, bob = enter(cup, "ada", "bob")
    site.stop()
    move(cup, starts_at=timezone.now(), due_at=timezone.now())
    site.start()
    first = {"mode": "same-boards", "tournament": cup.code, "board": 1}
    with playing(site, ada) as hers, playing(site, bob) as his:
        assert hers.start(**first)["view"] == his.start(**first)["view"]
        assert hers.win()["end"]["mines"] is None
        wait_until(lambda: len(notices()) == 2)
        site.kill()
    end_window(cup)
    site.start()
    wait_until(lambda: Tournament.objects.get(pk=cup.pk).due_at is None)
    assert notices() == {
        "ada": "“Winter cup” has ended. You came 1st of 1.",
        "bob": "“Winter cup” has ended. No game of yours counted.",
    }
    assert (his.stored.status, rebuild(cup)) == ("abandoned", 0)
