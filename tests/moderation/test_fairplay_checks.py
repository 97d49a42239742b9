from datetime import timedelta

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import Player
from games.models import Game, Standing
from moderation import fairplay_checks, receivers, services
from moderation.models import AuditRecord, Case, Check, Notice
from tests.games.support import SMALL, lose, make_player, start, win
from tests.moderation import players
from tests.moderation.support import acts, checked, client_of, play, ranked_games
from tests.stats.support import LUCKY, start_platform
from tests.support.waiting import wait_until

pytestmark = pytest.mark.usefixtures("fair_play")


def test_a_suspect_win_is_held_its_player_told_and_nobody_banned(ada):
    game = play(ada)
    assert (game.standing, ranked_games()) == (Standing.COUNTED, {game.pk})
    assert checked(game).standing == Standing.HELD
    assert ranked_games() == set()
    assert "a second. The limit" in game.fair_play.findings[0]["text"]
    assert Case.objects.get(game=game).is_open
    assert "is held for review" in Notice.objects.get(player=ada).text
    assert AuditRecord.objects.get().moderator_name == "Fair-play check"
    ada.user.refresh_from_db()
    assert not ada.user.is_suspended


@pytest.mark.parametrize("route", ["moderation:standing", "stats:result"])
def test_a_hold_that_lands_while_a_result_is_drawn_has_it_fetched_again(ada, monkeypatch, route):
    game, client = play(ada), client_of(ada.user)
    read = Game.from_db

    def read_then_hold(*row):
        monkeypatch.undo()
        fairplay_checks.check_waiting_wins()
        return read(*row)

    result = reverse("stats:result", args=[game.pk])
    monkeypatch.setattr(Game, "from_db", read_then_hold)
    assert f'hx-get="{result}"' in client.get(reverse(route, args=[game.pk])).text
    again = client.get(result).text
    assert 'data-standing="held"' in again
    assert "data-check" not in again


def test_a_plausible_win_is_checked_and_stands(ada):
    game = checked(play(ada, players.careful_solver))
    assert game.fair_play.checked_at
    assert ranked_games() == {game.pk}
    assert not Case.objects.exists()


def test_only_wins_that_would_rank_are_queued(ada):
    lose(start(ada))
    win(start(ada), hinted=True)
    win(start(ada, SMALL))
    win(start(ada, practice=True))
    win(start(Player.objects.create(guest_key="guest")))
    ranked, in_a_streak = win(start(ada)), win(start(ada, board=LUCKY))
    assert {check.game for check in Check.objects.all()} == {ranked, in_a_streak}


def test_the_setting_turns_the_check_off(ada, settings):
    settings.FAIR_PLAY = False
    assert checked(play(ada)).standing == Standing.COUNTED


def test_queueing_costs_the_win_one_insert_and_shares_its_fate(ada, django_assert_num_queries):
    with transaction.atomic():
        play(ada)
        transaction.set_rollback(True)
    assert not Check.objects.exists()
    game = play(ada)
    Check.objects.all().delete()
    with django_assert_num_queries(1):
        receivers.queue_win(game=game)


def test_two_workers_that_check_one_win_hold_it_once(ada):
    play(ada)
    stale = Check.objects.select_related("game").get()
    fairplay_checks.check_waiting_wins()
    fairplay_checks._check(stale)
    assert acts() == ["hold"]


def test_a_late_check_does_not_overrule_a_moderator(ada, mona):
    game = play(ada)
    services.disqualify(game=game, by=mona, reason="A bot.")
    assert checked(game).standing == Standing.DISQUALIFIED


def test_a_game_that_cannot_be_checked_holds_up_no_other(ada, bob, caplog):
    broken = play(ada)
    Game.objects.filter(pk=broken.pk).update(packed_log=b"damaged")
    assert checked(play(bob)).standing == Standing.HELD
    for _ in range(fairplay_checks.MOST_FAILURES):
        fairplay_checks.check_waiting_wins()
    assert not fairplay_checks.waiting().exists()
    assert str(broken.pk) in caplog.text


def test_speed_is_still_checked_when_the_review_keeps_failing(ada):
    game = play(ada)
    Check.objects.update(failures=fairplay_checks.MOST_FAILURES)
    assert checked(game).standing == Standing.HELD


@pytest.mark.parametrize("losing_between", [False, True])
def test_luck_adds_up_over_wins_in_a_row_and_a_loss_starts_it_again(ada, losing_between):
    began = timezone.now() - timedelta(hours=1)
    for seed in range(4):
        started_at = began + timedelta(minutes=2 * seed)
        play(ada, players.layout_knower, seed=seed, started_at=started_at)
        if losing_between:
            lose(start(ada, started_at=started_at + timedelta(minutes=1)))
    fairplay_checks.check_waiting_wins()
    texts = [finding["text"] for check in Check.objects.all() for finding in check.findings]
    assert ["wins in a row" in text for text in texts] == ([] if losing_between else [True])


def test_luck_that_an_earlier_release_overstated_holds_no_later_win(ada):
    earlier = timezone.now() - timedelta(hours=1)
    checked(play(ada, players.careful_solver, started_at=earlier))
    Check.objects.update(luck=7.99)
    game = checked(play(ada, players.layout_knower, seed=0))
    assert game.fair_play.luck > 0.01
    assert (game.standing, game.fair_play.findings) == (Standing.COUNTED, [])


def test_a_win_queued_before_a_restart_is_checked_after_it(site, ada):
    site.kill()
    game = play(ada)
    site.start()
    wait_until(lambda: Game.objects.get(pk=game.pk).standing == Standing.HELD)


def test_a_suspect_star_leaves_the_leaderboard_and_still_unlocks_the_next_platform(ada):
    game = win(start(ada, mode="expedition", platform=1), ms=100)
    assert ranked_games() == {game.pk}
    assert checked(game).standing == Standing.HELD
    assert ranked_games() == set()
    win(start_platform(ada, 2), hinted=True)
    assert Check.objects.get().game == game


def test_a_platform_that_a_click_or_two_clears_is_not_held_for_speed(ada):
    game = checked(win(start_platform(ada, 1), ms=50))
    assert (game.standing, game.fair_play.findings) == (Standing.COUNTED, [])


def test_wins_are_claimed_side_by_side_but_one_players_in_their_order(ada):
    first, second, others = win(start(ada)), win(start(ada)), win(start(make_player("bob")))
    claimed = [fairplay_checks._claim_next(but=[]) for _ in range(3)]
    assert [check and check.game for check in claimed] == [first, others, None]
    fairplay_checks._check(claimed[0])
    assert fairplay_checks._claim_next(but=[]).game == second


@pytest.mark.parametrize("hours", [-1, 1])
def test_a_dead_workers_claim_on_a_win_lapses_whichever_way_the_clock_has_gone(ada, hours):
    game = win(start(ada))
    Check.objects.update(claimed_at=timezone.now() + timedelta(hours=hours))
    assert checked(game).fair_play.checked_at
