"""What an administrator does on an account's page."""

import csv
import io
import json
from datetime import timedelta
from zipfile import ZipFile

import pytest
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.core import mail
from django.core.exceptions import ValidationError
from django.db.models import F
from django.test import Client

from accounts import exports, services
from accounts.models import User
from moderation import cases, roster
from moderation import services as moderation
from moderation.models import AuditRecord
from replays.links import share_board
from roster.models import SignInLink
from stats.groups import services as groups
from tests.accounts.support import NEW_PASSWORD, at_once, make_user, sign_in, text, visitor
from tests.games.support import lose, make_player, start, win
from tests.moderation.support import act, acts, admin_url, checked, client_of, make_administrator
from tests.roster.support import links_on, use
from tests.stats.support import start_daily


@pytest.fixture
def ana(db, settings):
    settings.MAIL_ENABLED = True
    return make_user("Ana", email="ana@example.org")


def exported(client, user):
    with ZipFile(io.BytesIO(act(client, "export", user).content)) as archive:
        return [archive.read(name).decode() for name in archive.namelist()]


@pytest.mark.django_db(transaction=True)
def test_a_reset_link_is_told_of_and_signs_other_devices_out(teacher, ana):
    phone, library = client_of(ana), Client()
    sheet, repeat = (act(teacher, "reset_link", ana, form_id="one") for _ in range(2))
    link = links_on(sheet)["Ana"]
    assert links_on(repeat) == {"Ana": link}
    assert acts() == ["make-link"]
    stored = SignInLink.objects.get()
    assert stored.expires_at - stored.made_at == timedelta(hours=24)
    [notice], [letter] = ana.player.notices.all(), mail.outbox
    assert "made a link" in notice.text
    assert (letter.to, notice.text in letter.body) == (["ana@example.org"], True)
    assert "/welcome/" not in letter.body
    assert visitor(phone).user_id == ana.pk

    SignInLink.objects.update(made_at=F("made_at") - timedelta(minutes=5))
    assert teacher.get(sheet.redirect_chain[-1][0]).status_code == 410
    use(library, link)
    assert (visitor(library).user_id, visitor(phone).user_id) == (ana.pk, None)
    assert User.objects.get(pk=ana.pk).check_password(NEW_PASSWORD)


@pytest.mark.django_db(transaction=True)
def test_every_kind_of_second_factor_is_removed(teacher, ana):
    assert "Remove the second factor" not in teacher.get(admin_url(ana)).text
    for kind in Authenticator.Type:
        Authenticator.objects.create(user=ana, type=kind, data={})
    assert "Remove the second factor" in teacher.get(admin_url(ana)).text
    assert "Give a reason" in act(teacher, "remove_factor", ana, reason=" ").text
    for _ in range(2):
        assert "Removed the second factor of Ana" in act(teacher, "remove_factor", ana).text
    assert not Authenticator.objects.exists()
    assert acts() == ["remove-2fa"]
    assert ana.player.notices.get().text in mail.outbox[0].body


@pytest.mark.parametrize("key", ["reset_link", "remove_factor", "delete"])
def test_an_administrator_cannot_get_round_their_own_password(teacher, adele, key):
    Authenticator.objects.create(user=adele, type=Authenticator.Type.TOTP, data={})
    assert "your own account" in act(teacher, key, adele, name="Adele").text
    assert acts() == []


def test_a_suspended_accounts_export_is_its_owners(teacher, ana):
    win(start(ana.player))
    services.suspend(user=ana, until=None, reason="Rude.")
    data, table = exported(teacher, ana)
    player = User.objects.get(pk=ana.pk).player
    own = json.loads(exports.everything_as_json(player))
    assert json.loads(data) | {"exported_at": None} == own | {"exported_at": None}
    assert own["games"][0]["board"]
    assert table == exports.games_csv(player)
    exported(teacher, ana)
    assert acts() == ["export"]


def test_an_export_keeps_running_games_and_todays_daily_from_the_administrator(
    teacher, adele, ana, settings
):
    settings.FAIR_PLAY = True
    daily, rivals = checked(win(start_daily(ana.player), ms=200)), make_player("Bob")
    share_board(game=daily, by=ana.player)
    cases.report(thing=win(start_daily(rivals)), reporter=ana.player, text="SPOILER")
    cases.appeal(game=daily, text="SPOILER")
    moderation.disqualify(game=daily, by=make_administrator("Max"), reason="SPOILER")
    start(ana.player)

    def secrets():
        data, table = exported(teacher, ana)
        found = json.loads(data)
        games = [
            [bool(game[key]) for key in ("board", "log", "three_bv")] for game in found["games"]
        ]
        return (
            games,
            [bool(row["three_bv"]) for row in csv.DictReader(io.StringIO(table))],
            len(found["boards"]) + len(found["moderation"]["fair_play_checks"]),
            data.count("SPOILER"),
        )

    assert secrets() == ([[False] * 3] * 2, [False, False], 0, 0)
    lose(start_daily(adele.player))
    assert secrets() == ([[True] * 3, [False] * 3], [True, False], 2, 4)


def test_deleting_takes_the_name_and_leaves_its_record_and_the_groups(teacher, ana):
    shared, _ = (groups.create_group(owner=ana.player, name=name) for name in ("7B", "Alone"))
    groups.join_group(group=shared, player=(ben := make_player("Ben")))
    win(start(ana.player))
    act(teacher, "reset_link", ana)
    services.suspend(user=ana, until=None, reason="Rude.")
    assert "Nothing was deleted" in text(act(teacher, "delete", ana, name="Anna"))
    assert "at most 1" in text(act(teacher, "delete", ana, ben.user, name="Ana"))
    for _ in range(2):
        assert "Deleted the account of Ana" in act(teacher, "delete", ana, name=" ana ").text
    assert not User.objects.named("Ana").exists()
    assert not SignInLink.objects.exists()
    assert [(group.name, group.owner) for group in type(shared).objects.all()] == [("7B", ben)]
    record = AuditRecord.objects.get(act="delete")
    assert (record.player, record.player_name, record.moderator_name) == (None, "Ana", "Adele")


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_of_two_administrators_who_delete_each_other_one_remains(adele):
    other = make_administrator("Max")

    def delete(user, by):
        try:
            roster.delete_account(user=user, name=user.username, by=by, reason="Asked to.")
        except ValidationError as error:
            return error.message
        return "Deleted."

    ends = at_once(lambda: delete(adele, other), lambda: delete(other, adele))
    assert sorted(ends) == ["Deleted.", "Your own account has just been deleted."]
    assert User.objects.filter(is_superuser=True).count() == 1


def test_an_old_form_that_is_sent_again_brings_no_link_back(teacher, ana):
    first, _, again = (
        links_on(act(teacher, "reset_link", ana, form_id=sent))["Ana"] for sent in "aba"
    )
    assert [Client().get(link).status_code for link in (first, again)] == [404, 200]


@pytest.mark.parametrize("action", ["remove_factor", "delete"])
def test_a_pupil_who_waits_at_the_code_can_start_again(teacher, ana, action):
    TOTP.activate(ana, generate_totp_secret())
    asks = sign_in(pupil := Client(), "Ana").url
    act(teacher, action, ana, name="Ana")
    assert not Authenticator.objects.exists()
    page = pupil.post(asks, {"code": "123456"}, follow=True)
    assert (page.status_code, page.redirect_chain[-1][0]) == (200, "/accounts/login/")
    assert ("Sign in again" in page.text) == (action == "remove_factor")
    assert visitor(pupil).is_guest


def test_no_single_button_on_a_pupils_page_makes_a_moderator(teacher, ana):
    page = teacher.get(f"/admin/accounts/user/{ana.pk}/change/").text
    assert "Make a moderator…" in page
    assert "formaction" not in page
