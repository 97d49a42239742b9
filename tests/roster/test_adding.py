"""From a list to a sheet of links."""

from datetime import timedelta

import pytest
from django.core import serializers
from django.db.models import F

from accounts.models import User
from moderation.models import AuditRecord
from roster.lists import forms
from roster.models import SignInLink
from stats.groups import services as groups
from stats.models import Group
from tests.accounts.support import at_once, make_user, text
from tests.games.support import make_player
from tests.moderation.support import act, acts, admin_url, client_of, listed, make_moderator
from tests.roster.support import ROSTER, add, confirmation, links_on, preview, use


def pupils():
    return list(User.objects.filter(is_staff=False).order_by("pk").values_list("username", "email"))


def test_a_file_is_previewed_corrected_in_place_and_then_made(teacher):
    make_user("Ben")
    file = "Name;Email\r\nZoë;ZOE@example.org\r\nBen;\r\n".encode("cp1252")
    page = preview(teacher, file=file, new_group=" 7B ")
    assert "Add 1 account, and leave out 1" in text(page)
    assert (pupils(), acts(), Group.objects.count()) == ([("Ben", "")], [], 0)

    corrected = confirmation(page)
    corrected["names"] = corrected["names"].replace("Ben", "Ben L")
    page = teacher.post(ROSTER, corrected)
    assert "Nothing was made yet" in text(page)
    assert len(pupils()) == 1

    sheet = teacher.post(ROSTER, confirmation(page), follow=True)
    assert list(links_on(sheet)) == ["Zoë", "Ben L"]
    assert pupils()[1:] == [("Zoë", "zoe@example.org"), ("Ben L", "")]
    zoe = User.objects.named("ZOË").get()
    assert not zoe.has_usable_password()
    assert zoe.emailaddress_set.get().verified is False
    members = Group.objects.get(name="7B", owner__user__username="Adele").memberships
    assert {each.player.name for each in members.all()} == {"Adele", "Zoë", "Ben L"}
    records = AuditRecord.objects.values_list("act", "moderator_name", "player_name", "detail")
    assert set(records) == {
        ("add-account", "Adele", name, "with a sign-in link, in the group “7B”")
        for name in ("Zoë", "Ben L")
    }


def test_no_token_or_key_is_stored(teacher):
    sheet = add(teacher, "Anna")
    token = links_on(sheet)["Anna"].split("/")[2]
    stored = serializers.serialize("json", [*SignInLink.objects.all(), *AuditRecord.objects.all()])
    stored += str(dict(teacher.session))
    for secret in (token, token.replace("-", ""), sheet.request["QUERY_STRING"].split("=")[1]):
        assert secret not in stored


def test_a_name_taken_after_the_preview_gets_no_link(teacher):
    page = preview(teacher, "Anna\nBen")
    make_user("ANNA")
    page = teacher.post(ROSTER, confirmation(page))
    assert "That name is taken" in text(page)
    assert not SignInLink.objects.exists()
    sheet = teacher.post(ROSTER, confirmation(page), follow=True)
    assert list(links_on(sheet)) == ["Ben"]
    assert "Left out: “Anna”" in text(sheet)


def test_a_name_taken_after_the_last_check_undoes_everything(teacher, monkeypatch):
    page, check = preview(teacher, "Anna\nBen", new_group="7B"), forms.check_rows

    def check_and_lose(*args):
        rows = check(*args)
        User.objects.get_or_create(username="Ben")
        return rows

    monkeypatch.setattr(forms, "check_rows", check_and_lose)
    page = teacher.post(ROSTER, confirmation(page))
    assert "taken just now" in text(page)
    assert [row.name for row in page.context["form"].bad_rows] == ["Ben"]
    assert (pupils(), acts(), Group.objects.count()) == ([("Ben", "")], [], 0)


def test_a_repeat_a_reload_and_going_back_show_the_same_links_for_an_hour(teacher, adele):
    sent = confirmation(preview(teacher, "Anna\nBen", new_group="7B"))
    url = teacher.post(ROSTER, sent).url
    links = links_on(teacher.get(url))
    assert teacher.post(ROSTER, sent).url == url
    assert preview(teacher, "Anna\r\nBen", new_group="7B").url == url
    assert links_on(teacher.get(url)) == links
    assert "no-store" in teacher.get(url)["Cache-Control"]
    assert len(acts()) == len(links) == 2
    assert list(links_on(add(teacher, "Cy"))) == ["Cy"]  # Another list, from the same page.

    assert client_of(adele).get(url).status_code == 410
    SignInLink.objects.update(made_at=F("made_at") - timedelta(hours=1))
    assert "can no longer be shown" in text(teacher.get(url))


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_two_sendings_at_once_make_one_sheet(teacher, adele):
    sent, twin = confirmation(preview(teacher, "Anna\nBen", new_group="7B")), client_of(adele)
    twin.cookies = teacher.cookies
    first, second = at_once(lambda: teacher.post(ROSTER, sent), lambda: twin.post(ROSTER, sent))
    assert first.url == second.url
    assert (len(pupils()), len(acts()), Group.objects.count()) == (2, 2, 1)


def test_a_long_list_takes_few_statements(teacher, django_assert_max_num_queries):
    names = "\n".join(f"Pupil {number},p{number}@example.org" for number in range(500))
    sent = confirmation(preview(teacher, names))
    with django_assert_max_num_queries(50):  # SQLite takes a long insert in several pieces.
        teacher.post(ROSTER, sent)
    assert SignInLink.objects.count() == 500


def test_a_groups_limits_are_told_in_the_preview(teacher, adele, monkeypatch):
    monkeypatch.setattr(groups, "MOST_MEMBERS", 3)
    group = groups.create_group(owner=make_player("Olga"), name="Chess")
    assert "Chess (1, owned by Olga)" in text(teacher.get(ROSTER))
    for choice in ({"group": group.pk}, {"new_group": "Go"}):
        assert "room for 2 more, not 3" in text(add(teacher, "Anna\nBen\nCy", **choice))
    assert "not both" in text(add(teacher, "Anna", group=group.pk, new_group="Go"))
    groups.create_group(owner=adele.player, name="7B")
    assert "You have a group with that name" in text(add(teacher, "Anna", new_group="7b"))
    monkeypatch.setattr(forms, "MOST_GROUPS", 1)
    assert "which is the most" in text(add(teacher, "Anna", new_group="7C"))
    assert acts() == []
    add(teacher, "Anna\nBen", group=group.pk)
    assert group.memberships.count() == 3


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"names": ""}, "no names"),
        ({"names": "An\0na"}, "Null characters"),
        ({"names": "a\n" * 100_001}, "at most 200,000 characters"),
        ({"file": b""}, "That file is empty"),
        ({"file": b"PK\x03\x04"}, "Save it as CSV"),
        ({"names": "Anna", "group": "\0"}, "Null characters"),
        ({"names": "Anna", "group": "7B"}, "not a valid UUID"),
        ({"names": "Anna", "order": "any"}, "valid choice"),
        ({"names": "Anna", "new_group": "x" * 99}, "Use at most"),
        ({"names": "Anna", "reason": "x" * 501}, "Use at most 500"),
    ],
)
def test_bad_input_is_named_and_makes_nothing(teacher, fields, cause):
    assert cause in text(preview(teacher, **fields, add=""))
    assert pupils() == []


@pytest.mark.parametrize(
    ("host", "site_url", "origin", "warned"),
    [
        ("127.0.0.1:8000", "", "http://127.0.0.1:8000", True),
        ("localhost", "", "http://localhost", True),
        ("[::1]:8000", "", "http://[::1]:8000", True),
        ("192.168.1.5:8000", "", "http://192.168.1.5:8000", False),
        ("localhost", "https://mines.example.org", "https://mines.example.org", False),
    ],
)
def test_links_have_the_sites_address_and_a_local_one_is_warned_of(
    teacher, settings, host, site_url, origin, warned
):
    settings.SITE_URL, settings.ALLOWED_HOSTS = site_url, ["*"]
    teacher.defaults["HTTP_HOST"] = host
    form, sheet = teacher.get(ROSTER), add(teacher, "Anna")
    assert f"<code>{origin}/welcome/" in sheet.text
    assert ["cannot reach" in page.text for page in (form, sheet)] == [warned] * 2


def test_a_lost_sheet_is_made_again_for_those_who_have_not_signed_in(teacher, client):
    old = links_on(add(teacher, "Anna\nBen"))
    use(client, old["Anna"])
    assert {user.username for user in listed(teacher, User, kind="new")} == {"Ben"}
    everyone = User.objects.all()
    sheet = act(teacher, "renew_links", *everyone, form_id="again")
    assert "No link was made for “Adele”, “Anna”" in text(sheet)
    new = links_on(sheet)
    assert list(new) == ["Ben"]
    assert [client.get(each["Ben"]).status_code for each in (old, new)] == [404, 200]
    assert links_on(act(teacher, "renew_links", *everyone, form_id="again")) == new
    assert acts().count("make-link") == 1
    assert "never signed in" in text(act(teacher, "renew_links", make_user("Has a password")))


def test_the_roster_is_closed_to_moderators(teacher, client):
    sent = confirmation(preview(teacher, "Ben"))
    sheet = teacher.post(ROSTER, confirmation(preview(teacher, "Anna"))).url
    anna, moderator = User.objects.named("Anna").get(), client_of(make_moderator())
    assert client.get(ROSTER).status_code == 302
    for answer in (moderator.get(ROSTER), moderator.post(ROSTER, sent), moderator.get(sheet)):
        assert answer.status_code == 403
    for key in ("renew_links", "reset_link", "remove_factor", "export", "delete"):
        assert act(moderator, key, anna, name="Anna").status_code == 403
    offers = {"/admin/accounts/user/": "Add accounts", admin_url(anna): "Delete the account"}
    for url, offer in offers.items():
        for words in ("Make new sign-in links", offer):
            assert words in teacher.get(url).text
            assert words not in moderator.get(url).text
    assert acts() == ["add-account"]


def test_with_only_single_sign_on_no_link_is_made_or_accepted(
    teacher, client, settings, annas_link
):
    sent, anna = confirmation(preview(teacher, "Ben")), User.objects.named("Anna").get()
    settings.OIDC_ONLY = True
    for page in (
        teacher.get(ROSTER),
        teacher.post(ROSTER, sent),
        teacher.get(admin_url(anna)),
        act(teacher, "renew_links", anna),
        act(teacher, "reset_link", anna),
        client.get(annas_link),
        use(client, annas_link),
    ):
        assert "only through single sign-on" in text(page)
    assert acts() == ["add-account"]
    assert SignInLink.objects.get().state == "live"
