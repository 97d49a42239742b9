import re
from datetime import timedelta

import pytest
from django.core import serializers
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from invitations.models import Invitation
from moderation.models import AuditRecord
from tests.accounts.support import sign_up, text
from tests.invitations.support import invite, invited
from tests.moderation.support import client_of, make_administrator, make_moderator

LIST = "/admin/invitations/invitation/"
FORM = {"note": "Class 7", "uses": "30", "days": "14", "group": "", "form_id": "one"}


@pytest.fixture
def admin():
    return client_of(make_administrator())


def make(client, **fields):
    return client.post(f"{LIST}add/", FORM | fields)


def link_in(page):
    return re.search(r'value="http://testserver(/invite/\w+/)"', page.text)[1]


def test_its_link_is_shown_once_and_stored_nowhere(admin, group):
    assert "Chess &lt;club&gt; (owned by Owner)" in admin.get(f"{LIST}add/").text
    page = make(admin, note="\ufeff Class \t 7\r\n", uses=" 30 ", group=group.pk)
    assert "no-store" in page["Cache-Control"]
    invitation, record = Invitation.objects.get(), AuditRecord.objects.get()
    assert round((invitation.expires_at - invitation.made_at) / timedelta(days=1)) == 14
    assert (record.act, record.reason) == ("invite", "Class 7")
    assert record.detail == "30 uses in 14 days, into Chess <club>"
    newcomer = Client()
    newcomer.get(link_in(page))
    sign_up(newcomer, "Ana")
    listing, one = admin.get(LIST, {"q": "ana"}), admin.get(f"{LIST}{invitation.pk}/change/")
    assert "29 of 30" in listing.text
    assert "<bdi>Ana</bdi>" in one.text
    stored = serializers.serialize("json", [invitation, record])
    assert link_in(page).split("/")[2] not in stored + listing.text + one.text


def test_a_form_sent_twice_makes_one_invitation_and_a_changed_one_another(admin):
    assert link_in(make(admin)) == link_in(make(admin))
    assert (Invitation.objects.count(), AuditRecord.objects.count()) == (1, 1)
    others = [
        make(admin, uses=2),
        make(admin, form_id="two"),
        *(make(admin, form_id="") for _ in "ab"),
    ]
    assert len(set(map(link_in, others))) == 4


@pytest.mark.parametrize(
    ("field", "typed", "error"),
    [
        ("note", " \ufeff", "Say whom it is for."),
        ("note", "a\0b", "U+0000"),
        ("note", "a" * 101, "at most 100 characters"),
        ("uses", "0", "greater than or equal to 1"),
        ("uses", "9" * 30, "less than or equal to 5000"),
        ("days", "366", "less than or equal to 365"),
        ("days", "soon", "whole number"),
        ("group", "12345678-1234-4234-8234-123456789abc", "has been deleted"),
        ("group", "\0", "Null characters"),
        ("group", "chess", "not a valid UUID"),
    ],
)
def test_bad_input_is_named_and_makes_nothing(admin, field, typed, error):
    assert error in text(make(admin, **{field: typed}))
    assert not Invitation.objects.exists()


def test_a_group_that_is_too_small_is_pointed_out(admin, group):
    assert "room for" not in make(admin, uses=199, group=group.pk).text
    assert "room for 199 more" in make(admin, uses=200, group=group.pk).text


def test_withdrawing_takes_a_reason_and_is_recorded_once(admin):
    invitation = invite()
    client, page = invited(invitation), f"{LIST}{invitation.pk}/change/"
    assert "Give a reason." in admin.post(page, {"reason": " "}).text
    for _ in range(2):
        assert "Withdrew" in admin.post(page, {"reason": "Leaked"}, follow=True).text
    assert "withdrawn already" in admin.post(page, {"reason": "Again"}, follow=True).text
    assert list(AuditRecord.objects.values_list("act", "reason")) == [("withdraw", "Leaked")]
    assert sign_up(client, "Ana").status_code == 403


def test_a_moderator_can_neither_see_make_nor_withdraw_one():
    invitation, client = invite(), client_of(make_moderator())
    for url in (LIST, f"{LIST}add/", f"{LIST}{invitation.pk}/change/"):
        assert client.get(url).status_code == 403
        assert client.post(url, FORM | {"reason": "Because"}).status_code == 403
    assert list(Invitation.objects.live()) == [invitation]


def test_odd_addresses_are_not_found_and_nothing_deletes(admin):
    for key in ("nothing", "%00", "9" * 30):
        assert admin.get(f"{LIST}{key}/change/").status_code == 404
    assert admin.get(LIST, {"q": "a\0b"}).status_code < 500
    assert admin.post(f"{LIST}{invite().pk}/delete/", {"post": "yes"}).status_code == 403


def test_a_longer_list_costs_no_more_queries(admin, group, django_assert_num_queries):
    invite(group=group, by=group.owner.user)
    admin.get(LIST)  # A first page reads the branding.
    with CaptureQueriesContext(connection) as few:
        admin.get(LIST)
    count = len(few)
    invite(group=group, by=group.owner.user)
    with django_assert_num_queries(count):
        admin.get(LIST)
