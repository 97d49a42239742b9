"""Each action, sent as admin's form sends it."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import timezone

from accounts.models import User
from accounts.services import delete_account
from games.models import Game, Standing
from moderation import cases, services
from moderation.models import AuditRecord, Case, DailyResult, Notice
from rooms.models import Room
from stats.groups import services as groups
from stats.leaderboards.ranking_rules import why_not_ranked
from stats.models import Platform, StreakDay, Totals
from tests.games.support import lose, start, win
from tests.moderation.support import (
    act,
    acts,
    admin_url,
    checked,
    client_of,
    listed,
    make_administrator,
    make_moderator,
    make_room,
    play,
    ranked_games,
)
from tests.stats.support import start_daily, start_platform, stored_daily


def test_the_next_best_time_takes_a_disqualified_ones_place_until_it_is_restored(
    moderator_client, ada
):
    slow, fast = win(start(ada), ms=40_000), win(start(ada), ms=20_000)
    act(moderator_client, "disqualify", fast)
    assert (ranked_games(), Totals.objects.get().record_ms) == ({slow.pk}, 40_000)
    act(moderator_client, "restore", fast)
    assert (ranked_games(), Totals.objects.get().record_ms) == ({fast.pk}, 20_000)
    assert acts() == ["disqualify", "restore"]


def test_a_disqualified_game_earns_no_rank_streak_day_or_star_and_gets_all_back(
    moderator_client, ada
):
    daily = win(start_daily(ada))
    platform = win(start_platform(ada, 1))

    def earned():
        stars = Platform.objects.filter(star=True).count()
        return daily.pk in ranked_games(), StreakDay.objects.count(), stars

    assert earned() == (True, 1, 1)
    act(moderator_client, "disqualify", daily, platform)
    assert earned() == (False, 0, 0)
    act(moderator_client, "restore", daily, platform)
    assert earned() == (True, 1, 1)


def test_a_daily_result_is_disqualified_from_its_own_list(moderator_client, ada):
    win(start_daily(ada))
    act(moderator_client, "disqualify", DailyResult.objects.get())
    assert ranked_games() == set()


def test_clearing_a_hold_ranks_the_result_and_tells_its_player(moderator_client, ada, fair_play):
    game = checked(play(ada))
    act(moderator_client, "clear", game.case)
    assert ranked_games() == {game.pk}
    assert "was cleared" in Notice.objects.get(player=ada).text
    assert listed(moderator_client, Case) == []
    assert listed(moderator_client, Case, state="closed") == [game.case]


def test_a_voided_daily_loses_its_ranking_and_keeps_every_streak(moderator_client, ada):
    game = win(start_daily(ada))
    act(moderator_client, "void", stored_daily())
    assert "voided" in why_not_ranked(Game.objects.get(pk=game.pk))
    assert StreakDay.objects.filter(player=ada).exists()
    act(moderator_client, "unvoid", stored_daily())
    assert why_not_ranked(Game.objects.get(pk=game.pk)) is None
    assert acts() == ["void", "unvoid"]


@pytest.mark.parametrize(("term", "days"), [("3d", 3), ("for-good", None)])
def test_a_suspension_has_a_term_and_can_be_lifted(moderator_client, ada, term, days):
    game = win(start(ada))
    act(moderator_client, "suspend", ada.user, term=term)
    user = User.objects.get(pk=ada.user_id)
    if days:
        assert abs(user.suspended_until - timezone.now() - timedelta(days)) < timedelta(minutes=5)
    assert (user.suspended_for_good, ranked_games()) == (days is None, set())
    act(moderator_client, "lift", ada.user)
    assert ranked_games() == {game.pk}
    assert acts() == ["suspend", "lift"]


def test_a_suspended_players_next_sign_in_says_why(moderator_client, ada, client):
    ada.user.set_password("a long password")
    ada.user.save()
    act(moderator_client, "suspend", ada.user, term="1d", reason="Used a solver.")
    sign_in = {"login": "Ada", "password": "a long password"}
    assert "Used a solver." in client.post("/accounts/login/", sign_in, follow=True).text


def test_renaming_closes_the_case_and_tells_the_owner_and_the_reporter(moderator_client, ada, bob):
    for thing in (ada.user, groups.create_group(owner=ada, name="Rude"), make_room(ada, "Rude")):
        cases.report(thing=thing, reporter=bob, text="")
        act(moderator_client, "rename", Case.objects.get(closed_at=None), name="  Polite ")
        thing.refresh_from_db()
        assert str(thing) == "Polite"
    assert [record.detail for record in AuditRecord.objects.order_by("pk")] == [
        f"from “{old}” to “Polite”" for old in ("Ada", "Rude", "Rude")
    ]
    assert listed(moderator_client, Case) == []
    assert (ada.notices.count(), bob.notices.count()) == (3, 3)


def test_a_bulk_rename_gives_each_a_plain_name_of_its_own(moderator_client, ada, bob):
    act(moderator_client, "rename", ada.user, bob.user, name="Ignored")
    assert User.objects.filter(username__regex=r"^Player \d{6}$").count() == 2


def test_a_name_that_is_taken_returns_the_form_with_the_reason_kept(moderator_client, ada, bob):
    page = act(moderator_client, "rename", ada.user, name="BOB", reason="An insult.").text
    assert "That name is taken" in page
    assert "An insult." in page
    assert acts() == []


def test_closing_a_room_closes_its_case(moderator_client, ada, bob):
    cases.report(thing=make_room(ada, "Rude"), reporter=bob, text="")
    act(moderator_client, "close_room", Case.objects.get())
    assert Room.objects.get().closed_at
    assert Case.objects.get().decision == "Room closed"


def test_a_case_whose_group_has_gone_can_be_cleared_and_renames_nobody(moderator_client, ada, bob):
    group = groups.create_group(owner=ada, name="Rude")
    cases.report(thing=group, reporter=bob, text="")
    groups.delete_group(group=group)
    case = Case.objects.get()
    assert "It no longer exists" in moderator_client.get(admin_url(case)).text
    assert "applies to none" in act(moderator_client, "rename", case).text
    act(moderator_client, "clear", case)
    assert acts() == ["clear"]


def test_a_lists_menu_asks_for_a_reason_before_it_changes_anything(moderator_client, ada):
    game = win(start(ada))
    menu = {"action": "disqualify", "index": 0, "_selected_action": [game.pk]}
    page = moderator_client.post(admin_url(Game, "changelist"), menu).text
    assert 'name="reason"' in page
    assert "Ada’s Easy classic game in 30.000 s" in page
    assert ranked_games() == {game.pk}


def test_in_bulk_each_has_its_own_record_and_one_refusal_stops_no_other(moderator_client, ada, bob):
    games = [win(start(ada)), lose(start(ada)), win(start(bob))]
    page = act(moderator_client, "disqualify", *games).text
    assert acts() == ["disqualify"] * 2
    assert "Only one player&#x27;s win can be judged" in page


def test_too_many_at_once_are_refused(moderator_client):
    users = User.objects.bulk_create(User(username=f"Crowd {n}") for n in range(201))
    assert "at most 200 at once" in act(moderator_client, "lift", *users).text


@pytest.mark.parametrize("reason", ["", " \r\n", "\ufeff", "\u200b", "x" * 501, "a\0b"])
def test_without_a_usable_reason_nothing_changes(moderator_client, mona, ada, reason):
    game = win(start(ada))
    assert act(moderator_client, "disqualify", game, reason=reason).context["form"].errors["reason"]
    with pytest.raises(ValidationError):
        services.disqualify(game=game, by=mona, reason=reason)
    assert (ranked_games(), acts(), Notice.objects.count()) == ({game.pk}, [], 0)


def test_a_reason_is_tidied_and_stays_text(moderator_client, ada):
    game = win(start(ada))
    act(moderator_client, "disqualify", game, reason="\ufeff  <b>A</b>   bot \r\n\r\nSee move 3. ")
    assert AuditRecord.objects.get().reason == "<b>A</b> bot\nSee move 3."
    player = client_of(ada.user)
    pages = [
        moderator_client.get(admin_url(AuditRecord, "changelist")),
        moderator_client.get(admin_url(game)),
    ]
    for page in [*pages, player.get("/"), player.get(f"/games/{game.pk}/appeal/")]:
        assert "&lt;b&gt;A&lt;/b&gt; bot" in page.text


@pytest.mark.postgres
def test_two_moderators_at_once_leave_one_record(transactional_db, ada):
    game = win(start(ada))

    def disqualify(moderator):
        try:
            services.disqualify(game=game, by=moderator, reason="A bot.")
        except ValidationError as error:
            return error.message
        finally:
            connection.close()
        return "done"

    with ThreadPoolExecutor(2) as threads:
        answers = threads.map(disqualify, [make_moderator("Mona"), make_moderator("Max")])
    assert sorted(answers) == ["It is disqualified already.", "done"]
    assert acts() == ["disqualify"]


def test_a_record_says_who_did_what_and_outlives_both_accounts(moderator_client, mona, ada):
    act(moderator_client, "disqualify", win(start(ada)), reason="A bot.")
    delete_account(user=ada.user)
    delete_account(user=mona)
    administrator = client_of(make_administrator())
    [record] = listed(administrator, AuditRecord, q=" ADA ")
    assert (record.moderator_name, record.player_name, record.reason) == ("Mona", "Ada", "A bot.")
    assert record.title == "Easy classic game in 30.000 s"


def test_a_record_refuses_to_change_in_code_too(moderator_client, ada):
    act(moderator_client, "disqualify", win(start(ada)))
    record = AuditRecord.objects.get()
    for change in (record.save, record.delete):
        with pytest.raises(TypeError, match="An audit record cannot be"):
            change()


def test_the_queue_has_holds_reports_and_appeals_with_the_oldest_first(
    moderator_client, ada, bob, fair_play
):
    appealed = win(start(bob))
    act(moderator_client, "disqualify", appealed)
    cases.report(thing=bob.user, reporter=ada, text="")
    held = checked(play(ada))
    cases.appeal(game=appealed, text="It was me.")
    cases.report(thing=held, reporter=bob, text="")
    assert [case.game for case in listed(moderator_client, Case)] == [None, held, appealed]
    page = moderator_client.get(admin_url(Case, "changelist")).text
    assert "Fair-play hold · 1 report" in page
    assert ">Appeal<" in page
    assert page.count(">under a minute<") == 3
    assert "Show all" not in page
    assert "Show all" in moderator_client.get(admin_url(Case, "changelist"), {"q": "ada"}).text
    log = moderator_client.get(admin_url(AuditRecord, "changelist")).text
    assert f"{AuditRecord.objects.latest('at').at:%b %Y, %H:%M}<" in log
    Case.objects.filter(game=None).update(opened_at=timezone.now() - timedelta(hours=2))
    overview = moderator_client.get("/admin/").text
    assert "3 cases waiting" in overview
    assert "the oldest for 2\xa0hours." in overview
    assert Game.objects.get(pk=held.pk).standing == Standing.HELD
