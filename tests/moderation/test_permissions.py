"""What a moderator cannot do or see."""

from datetime import timedelta

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group
from django.core.exceptions import PermissionDenied
from django.db.models import F

from accounts.models import User
from accounts.repeats import REPEAT_WITHIN
from games import days
from games.models import DailyBoard, Game, Standing
from games.visibility import Sight, sight
from moderation import cases, permissions, services
from moderation.models import AuditRecord, Case, DailyResult
from tests.games.support import lose, start, win
from tests.moderation.support import (
    act,
    acts,
    admin_url,
    checked,
    client_of,
    make_administrator,
    make_moderator,
)
from tests.stats.support import start_daily, stored_daily


def test_the_group_is_ready_after_migration_and_has_no_power_to_edit(mona):
    assert mona.get_all_permissions() == set(permissions.GRANTED)
    verbs = {power.split(".")[1].split("_")[0] for power in permissions.GRANTED}
    assert not verbs & {"add", "change", "delete"}


def test_a_player_is_kept_out_and_bare_staff_can_do_nothing(ada, bob):
    game = win(start(bob))
    assert client_of(ada.user).get(admin_url(game)).status_code == 302
    staff = User.objects.create(username="Stan", is_staff=True)
    assert client_of(staff).get(admin_url(game)).status_code == 403
    assert act(client_of(staff), "disqualify", game).status_code == 403
    with pytest.raises(PermissionDenied):
        services.disqualify(game=game, by=staff, reason="Because.")


def test_not_even_an_administrator_can_add_edit_or_delete_a_row(moderator_client, ada):
    game = win(start_daily(ada))
    cases.report(thing=game, reporter=make_moderator("Max").player, text="")
    act(moderator_client, "disqualify", game)
    client = client_of(make_administrator())
    edit = {"ranked_ms": 1, "time_ms": 1, "reason": "Edited", "is_superuser": "on", "post": "yes"}
    for model in (Game, DailyResult, DailyBoard, User, Case, AuditRecord):
        row = model.objects.first()
        for url in (admin_url(row), admin_url(row, "delete", row.pk), admin_url(row, "add")):
            assert client.post(url, edit).status_code == 403, url
        menu = {"action": "delete_selected", "_selected_action": [row.pk], "post": "yes"}
        client.post(admin_url(row, "changelist"), menu)
        assert model.objects.filter(pk=row.pk).exists()
    assert Game.objects.get().ranked_ms == 30_000


def test_admin_holds_nothing_that_changes_rights_or_shows_secrets():
    assert {model._meta.label for model in admin.site._registry} == {
        *("accounts.User", "games.DailyBoard", "games.Game", "rooms.Room", "stats.Group"),
        *("moderation.AuditRecord", "moderation.Case", "moderation.DailyResult"),
        *("branding.Branding", "invitations.Invitation", "tournaments.Tournament"),
    }


def test_only_an_administrator_appoints_and_dismisses_moderators(moderator_client, ada):
    assert act(moderator_client, "appoint", ada.user).status_code == 403
    assert "Make a moderator" not in moderator_client.get(admin_url(User, "changelist")).text
    administrator = client_of(make_administrator())
    act(administrator, "appoint", ada.user)
    assert client_of(ada.user).get(admin_url(Case, "changelist")).status_code == 200
    act(administrator, "dismiss", ada.user)
    assert client_of(ada.user).get(admin_url(Case, "changelist")).status_code == 302
    assert not Group.objects.filter(user=ada.user).exists()
    assert acts() == ["appoint", "dismiss"]


def test_a_moderator_cannot_act_on_an_administrator_on_staff_or_on_themselves(
    moderator_client, mona
):
    adele, colleague = make_administrator(), make_moderator("Max")
    for user in (adele, colleague, mona):
        assert "Only an administrator" in act(moderator_client, "suspend", user, term="1d").text
        assert "Only an administrator" in act(moderator_client, "rename", user).text
    assert (
        "Only an administrator"
        in act(moderator_client, "disqualify", win(start(adele.player))).text
    )
    assert "your own case" in act(moderator_client, "disqualify", win(start(mona.player))).text
    assert "cannot suspend yourself" in act(client_of(adele), "suspend", adele, term="1d").text
    assert acts() == []


def test_a_moderator_sees_no_email_or_password(moderator_client, ada):
    User.objects.filter(pk=ada.user_id).update(email="ada@example.org", password="hashed")
    page = moderator_client.get(admin_url(ada.user)).text
    assert "example.org" not in page
    assert "hashed" not in page
    assert "ada@example.org" in client_of(make_administrator()).get(admin_url(ada.user)).text


@pytest.mark.parametrize(
    ("model", "lookup"),
    [(Game, "three_bv__gte"), (DailyResult, "clicks"), (User, "password__startswith")],
)
def test_a_list_cannot_be_filtered_by_a_hidden_field(moderator_client, model, lookup):
    assert moderator_client.get(admin_url(model, "changelist"), {lookup: "1"}).status_code == 400


def shows_the_board(page):
    return "3BV" in page.text or 'class="replay"' in page.text


def test_a_running_game_shows_a_moderator_nothing_until_it_ends(moderator_client, ada):
    game = start(ada)
    assert not shows_the_board(moderator_client.get(admin_url(game)))
    assert not shows_the_board(client_of(make_administrator()).get(admin_url(game)))
    lose(game)
    assert shows_the_board(moderator_client.get(admin_url(game)))


def test_a_private_players_finished_game_can_be_reviewed(moderator_client, ada):
    User.objects.filter(pk=ada.user_id).update(private=True)
    assert shows_the_board(moderator_client.get(admin_url(win(start(ada)))))


@pytest.fixture
def held_daily(ada, bob, fair_play):
    game = checked(win(start_daily(ada), ms=200))
    assert game.standing == Standing.HELD
    cases.report(thing=game, reporter=bob, text="SPOILER from a report")
    cases.appeal(game=game, text="SPOILER from the appeal")
    services.disqualify(game=game, by=make_administrator(), reason="SPOILER from a reason")
    return game


def forfeit(moderator_client, daily):
    return moderator_client.post(f"/admin/forfeit/{daily.pk}/", follow=True)


def test_todays_daily_is_secret_on_every_page_until_the_moderator_forfeits(
    moderator_client, mona, held_daily
):
    rows = (held_daily, held_daily.case, DailyResult.objects.get(), held_daily.player.user)
    lists = [admin_url(row, "changelist") for row in (*rows, AuditRecord, DailyBoard)]
    for url in [*map(admin_url, (*rows, held_daily.daily)), *lists]:
        page = moderator_client.get(url)
        assert page.status_code == 200
        assert not shows_the_board(page), url
        assert "SPOILER" not in page.text, url
    assert "Forfeit my attempt" in moderator_client.get(admin_url(held_daily.case)).text

    forfeit(moderator_client, held_daily.daily)
    page = moderator_client.get(admin_url(held_daily.case))
    assert shows_the_board(page)
    assert page.text.count("SPOILER") == 3
    assert Game.objects.get(player=mona.player, attempt=1).status == "abandoned"
    assert start_daily(mona.player).practice
    AuditRecord.objects.update(at=F("at") - REPEAT_WITHIN)
    assert "nothing to forfeit" in forfeit(moderator_client, held_daily.daily).text
    assert acts().count("forfeit") == 1


def test_forfeiting_ends_an_attempt_that_has_begun(moderator_client, mona, held_daily):
    start_daily(mona.player)
    assert not shows_the_board(moderator_client.get(admin_url(held_daily)))
    forfeit(moderator_client, held_daily.daily)
    assert [game.status for game in mona.player.games.all()] == ["abandoned"]


def test_yesterdays_board_can_be_forfeited_after_midnight_without_losing_todays(
    moderator_client, mona, ada, monkeypatch
):
    game = win(start_daily(ada))
    DailyBoard.objects.update(date=days.today() - timedelta(days=1))
    monkeypatch.setattr(days, "GRACE", timedelta(days=2))
    todays, game = start_daily(mona.player), Game.objects.get(pk=game.pk)
    assert todays.daily == stored_daily() != game.daily
    assert sight(mona.player, game) is Sight.NOTHING
    forfeit(moderator_client, game.daily)
    assert sight(mona.player, game) is Sight.EVERYTHING
    assert Game.objects.get(pk=todays.pk).running


def test_admin_signs_in_and_changes_passwords_through_the_sites_throttled_pages(
    client, moderator_client
):
    sign_in = client.get("/admin/", follow=True).redirect_chain[-1][0]
    assert sign_in.startswith("/accounts/login/")
    for _ in range(9):
        page = client.post(sign_in, {"login": "Mona", "password": "a wrong guess"})
    assert "too many" in page.text.lower()
    assert moderator_client.get("/admin/password_change/").url == "/accounts/password/change/"
