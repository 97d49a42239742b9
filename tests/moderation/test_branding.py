"""Admin's page for the site's name, look and pages."""

from datetime import date

import pytest
from django.contrib.auth.models import Permission

from branding.current import current_branding
from branding.logos import make_logo
from branding.models import Branding, LogoFile
from branding.services import stored
from moderation.models import Act, AuditRecord
from tests.branding.support import FORM, errors_of, fields_of, picture, save, upload
from tests.moderation.support import client_of, make_administrator


@pytest.fixture
def adele(db):
    return client_of(make_administrator())


def details():
    records = AuditRecord.objects.filter(act=Act.EDIT_SITE).order_by("pk")
    return [f"{record.moderator_name}. {record.detail}" for record in records]


def test_only_an_administrator_finds_it_and_may_use_it(adele, mona, moderator_client, client):
    mona.user_permissions.set(Permission.objects.all())
    assert f'href="{FORM}"' in adele.get("/admin/").text
    assert FORM not in moderator_client.get("/admin/").text
    fields = fields_of(adele.get(FORM)) | {"name": "Mine"}
    assert moderator_client.get(FORM).status_code == 403
    assert moderator_client.post(FORM, fields).status_code == 403
    assert client.post(FORM, fields).status_code == 302
    assert not Branding.objects.exists()


def test_each_change_is_audited_once_however_often_the_form_is_sent(adele):
    shown = adele.get(FORM)
    for _ in range(2):
        page = save(
            adele, shown, name="Club", logo=upload(), terms="Be kind.", last_day="2030-01-31"
        )
        assert "Saved." in page.text
        assert "· Club</title>" in page.text
    logo = current_branding().logo
    save(adele, name="", remove_logo="on", terms=" \r\n", announcement="é" * 300)
    assert details() == [
        "Adele. Name: “Club”, was not set",
        f"Adele. Logo: picture {logo}, was not set",
        "Adele. Announcement’s last day: “2030-01-31”, was not set",
        "Adele. Terms page: 8 characters, was the default",
        "Adele. Name: not set, was “Club”",
        f"Adele. Logo: not set, was picture {logo}",
        f"Adele. Announcement: “{'é' * 184}…",
        "Adele. Terms page: the default, was 8 characters",
    ]
    assert (current_branding().name, LogoFile.objects.count()) == ("Beaconfield", 0)


def test_two_editors_keep_each_others_changes_and_are_told_of_a_clash(adele):
    bea = client_of(make_administrator("Bea"))
    first, second = bea.get(FORM), bea.get(FORM)
    save(adele, name="Adele’s", logo=upload(), about="Hers", first_day="2030-02-01")
    save(bea, first, contact="Room 4")
    row = stored()
    assert (row.name, row.about, row.contact, bool(row.logo)) == ("Adele’s", "Hers", "Room 4", True)
    assert "before the first day" in errors_of(save(bea, second, last_day="2030-01-31"))["last_day"]

    refused = save(bea, second, name="Bea’s", terms="Be kind.")
    assert "changed this to “Adele’s” while you were editing" in errors_of(refused)["name"]
    assert (stored().name, stored().terms) == ("Adele’s", "")
    save(bea, refused)
    row = stored()
    assert (row.name, row.terms, row.about, row.contact) == ("Bea’s", "Be kind.", "Hers", "Room 4")


def test_a_refused_form_keeps_all_that_was_given_and_the_logo_too(adele):
    data = picture((900, 300))
    refused = save(adele, name="Club", logo=upload(data), accent="blurple", about="# Us")
    assert list(errors_of(refused)) == ["accent"]
    assert "Chosen, and not yet saved" in refused.text
    assert not Branding.objects.exists()
    save(adele, refused, accent="teal")
    row = stored()
    assert (row.name, row.about, row.logo) == ("Club", "# Us", make_logo(data).fingerprint)


def test_a_preview_saves_nothing(adele):
    page = save(adele, preview="", about="*Us*", announcement="**Now**", accent="navy")
    for shown in ("<em>Us</em>", "<strong>Now</strong>", "#000080 is lightened"):
        assert shown in page.text
    assert not Branding.objects.exists()


def test_the_administrator_is_told_what_became_of_the_colour_and_the_announcement(adele):
    page = save(adele, accent="white", announcement="Soon", first_day="2999-03-01")
    _, colour, announcement = map(str, page.context["messages"])
    assert "#ffffff is darkened" in colour
    assert announcement == "The announcement will appear on 1 March 2999."
    assert "its last day has passed" in save(adele, first_day="", last_day="2001-01-01").text


def test_untidy_input_is_stored_as_clean_input_is(adele):
    save(
        adele,
        name="\ufeff Zoe\u0308’s \r\n club ",
        announcement="One\r\ntwo",
        about="\ufeff-\xa0a\r\n\xa0 - b\r\n",
        first_day=" 2030-01-31 ",
    )
    row = stored()
    assert (row.name, row.announcement, row.about) == ("Zoë’s club", "One two", "- a\n  - b")
    assert row.first_day == date(2030, 1, 31)
    for typed in (" #008080 ", "008080", "TEAL", "rgb(0, 128, 128)", "#008080FF"):
        assert errors_of(save(adele, accent=typed)) == {}
        assert stored().accent == "#008080"


def test_bad_input_is_refused_with_its_cause(adele):
    shown = adele.get(FORM)
    for field, typed, cause in [
        ("name", "x" * 41, "at most 40 characters; this has 41"),
        ("name", "a\0", "U+0000"),
        ("name", "\u202eabc", "U+202E"),
        ("contact", "x" * 121, "at most 120"),
        ("announcement", "x" * 301, "at most 300"),
        ("accent", "red;}body{", "not a colour"),
        ("accent", "rgb(999,0,0)", "not a colour"),
        ("first_day", "01/02/2030", "like 2030-01-31"),
        ("first_day", "2030-01-0\0", "like 2030-01-31"),
        ("about", "a\nb\0", "U+0000 from line 2"),
        ("privacy", "x" * 30_001, "at most 30,000"),
        ("terms", "![a](https://example.org/a.png)", "no pictures from other sites"),
        ("logo", upload(b"<svg/>"), "SVG"),
        ("logo", upload(b""), "empty"),
        ("seen", "", "out of date"),
    ]:
        page = save(adele, shown, **{field: typed})
        assert cause in errors_of(page)[field]
        assert cause in page.text
    assert "picture again" in errors_of(save(adele, shown, chosen_logo="é"))["logo"]
    assert not Branding.objects.exists()
