from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import SetupLink, User
from moderation.first_admin.services import new_link
from moderation.models import Act, AuditRecord
from ops.launcher.first_admin import notes
from tests.accounts.support import (
    PASSWORD,
    at_once,
    make_user,
    recovery_code_in,
    send_twice,
    sign_in,
    text,
    twice,
    visitor,
)

pytestmark = pytest.mark.django_db
FORM = {"username": " Admin ", **twice(PASSWORD)}


def administrators():
    return list(User.objects.filter(is_superuser=True).values_list("username", flat=True))


def test_the_printed_link_makes_an_administrator_on_a_closed_site(client, settings):
    settings.MEMBERS_ONLY, settings.SIGN_UP = True, "closed"
    link = notes("http://testserver/")[0].split()[-1]
    assert link.split("/")[-2] not in str(list(SetupLink.objects.values()))
    assert "too short" in text(client.post(link, FORM | twice("abc")))
    page = send_twice(client, link, FORM)
    assert page.redirect_chain == [("/admin/", 302)]
    assert recovery_code_in(page)
    assert administrators() == ["Admin"]
    assert [(r.act, r.player_name) for r in AuditRecord.objects.all()] == [
        (Act.FIRST_ADMIN, "Admin")
    ]
    assert notes("http://testserver/") == []
    late = Client()
    assert late.post(link, FORM | twice("another password")).status_code == 410
    assert late.get("/admin/").status_code == 302


def test_a_signed_in_player_can_take_it_but_not_by_looking_or_in_anothers_name(client):
    ana, link = make_user("Ana"), new_link()
    sign_in(client, "Ana")
    client.get(link, {"account": ana.pk})
    client.post(link, {"account": ana.pk + 1})
    client.post(link, FORM)
    assert administrators() == []
    assert [client.post(link, {"account": ana.pk}).url for _ in range(2)] == ["/admin/"] * 2
    assert administrators() == ["Ana"]


def test_it_gives_no_way_into_an_account_that_exists(client):
    make_user("Ana")
    assert "name is taken" in text(client.post(new_link(), FORM | {"username": "ana"}))
    assert visitor(client).is_guest


def test_it_lasts_an_hour(client, monkeypatch):
    link, now = new_link(), timezone.now()
    assert client.get("/setup/guess/").status_code == 410
    for minutes, status in [(59, 200), (61, 410)]:
        monkeypatch.setattr(timezone, "now", lambda m=minutes: now + timedelta(minutes=m))
        assert client.get(link).status_code == status
    assert "It lasts an hour" in text(client.post(link, FORM))
    assert administrators() == []


def test_it_dies_for_good_once_any_administrator_exists(client):
    link = new_link()
    User.objects.create_superuser("Ada")
    assert "has an administrator now" in text(client.post(link, FORM))
    User.objects.all().delete()
    assert client.post(link, FORM).status_code == 410


def test_a_site_with_only_single_sign_on_makes_no_password_account(client, settings):
    settings.OIDC_ONLY = True
    assert "Sign in first" in text(client.post(new_link(), FORM))
    assert not User.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_two_links_at_once_make_one_administrator():
    def use(link, name):
        return lambda: Client().post(link, FORM | {"username": name}).status_code

    assert sorted(at_once(use(new_link(), "Ana"), use(new_link(), "Ben"))) == [302, 410]
    assert len(administrators()) == 1
