"""Email addresses and password resets, through a real SMTP conversation."""

import runpy

import pytest
from django.core import mail
from django.core.exceptions import ImproperlyConfigured
from django.test import Client

from accounts.models import User
from core.realtime.consumers import Close
from tests.accounts.support import (
    NEW_PASSWORD,
    PASSWORD,
    make_user,
    recovery_code_in,
    sign_in,
    sign_up,
    text,
    twice,
    visitor,
)

pytestmark = pytest.mark.django_db

OLD, NEW = "ana@example.org", "ana@example.net"


def ask_for_reset(client, address, **options):
    return client.post("/accounts/password/reset/", {"email": address}, **options)


def change_email(client, address, password=PASSWORD):
    return client.post("/accounts/email/", {"email": address, "password": password}, follow=True)


def address_of(name):
    return User.objects.get(username=name).email


@pytest.fixture
def confirmed(client, smtp):
    sign_up(client, "Ana", email=OLD)
    client.post(smtp.link(OLD))
    return client


def test_a_sign_up_with_an_address_plays_at_once_and_confirms_later(client, smtp):
    assert sign_up(client, "Ana O'Neil", email=" Ana@Example.org ").url == "/"
    assert "Not confirmed" in text(client.get("/accounts/"))
    assert '"Ana O\'Neil"' in smtp.to(OLD)[0].get_content()
    assert f"Use <strong>{OLD}" in text(client.get(smtp.link(OLD)))
    assert "Confirmed" in text(client.post(smtp.link(OLD), follow=True))
    assert "has been used" in text(client.get(smtp.link(OLD)))


def test_with_no_mail_server_a_sign_up_with_an_address_works_and_sends_nothing(client):
    page = sign_up(client, "Ana", email=OLD, next="/accounts/", follow=True)
    assert recovery_code_in(page)
    assert "We sent" not in text(page)
    assert (address_of("Ana"), mail.outbox) == (OLD, [])


@pytest.mark.parametrize("fault", ["refusing", "gone"])
def test_a_failing_mail_server_does_not_fail_a_sign_up(client, smtp, fault):
    smtp.refusing = True
    if fault == "gone":
        smtp.__exit__()
    page = sign_up(client, "Ana", email=OLD, next="/accounts/", follow=True)
    assert "could not send" in text(page)
    assert "We sent" not in text(page)
    assert recovery_code_in(page)
    assert not visitor(client).is_guest


def test_a_mailed_link_resets_the_password_once_and_ends_a_lock_out(client, smtp, closed):
    ana = make_user("Ana", email=OLD)
    for _ in range(8):
        sign_in(client, "Ana", "forgotten")
    ask_for_reset(client, "\ufeff ANA@example.org ")
    link = smtp.link(OLD)
    client.post(client.get(link).url, twice(NEW_PASSWORD))
    assert visitor(client).user_id == ana.pk
    assert (f"user-{ana.pk}", Close.SIGNED_OUT) in closed
    assert "no longer works" in text(Client().get(link, follow=True))
    assert sign_in(Client(), "Ana", NEW_PASSWORD).status_code == 302


def test_a_mailed_link_ignores_the_host_header(client, smtp):
    make_user("Ana", email=OLD)
    ask_for_reset(client, OLD, headers={"host": "other.example"})
    assert smtp.link(OLD).startswith("http://testserver/")
    assert "other.example" not in smtp.mail[0].as_string()


def test_an_unknown_address_gets_the_same_answer_and_no_mail(client, smtp):
    make_user("Ana", email=OLD)
    assert ask_for_reset(client, NEW).url == ask_for_reset(client, OLD).url
    assert smtp.to(NEW) == []


def test_a_family_shares_an_address_and_each_account_gets_its_link(client, smtp):
    for name in ("Ana", "Ben"):
        assert sign_up(Client(), name, email=OLD).status_code == 302
    smtp.mail.clear()
    ask_for_reset(client, OLD)
    assert sorted(message.get_content().split('"')[1] for message in smtp.mail) == ["Ana", "Ben"]


def test_an_inbox_cannot_be_flooded_with_resets(client, smtp):
    make_user("Ana", email=OLD)
    answers = [ask_for_reset(client, OLD) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [302, 302, 302, 429]
    assert "Wait 15 minutes" in text(answers[-1])
    assert f'value="{OLD}"' in text(answers[-1])


def test_a_reset_that_could_not_be_sent_does_not_say_it_was(client, smtp):
    make_user("Ana", email=OLD)
    smtp.refusing = True
    page = text(ask_for_reset(client, OLD, follow=True))
    assert "could not send" in page
    assert "on its way" not in page


def test_with_no_mail_server_the_reset_page_points_to_the_operator(client):
    make_user("Ana", email=OLD)
    for page in (client.get("/accounts/password/reset/"), ask_for_reset(client, OLD)):
        assert "ask the site's operator" in text(page)
        assert 'name="email"' not in text(page)


def test_a_confirmed_address_holds_until_the_new_one_is_confirmed(confirmed, smtp):
    assert f"It becomes {NEW}" in text(change_email(confirmed, NEW))
    link = smtp.link(NEW)
    ask_for_reset(Client(), NEW)
    assert (address_of("Ana"), len(smtp.to(NEW))) == (OLD, 1)
    confirmed.post(link)
    assert address_of("Ana") == NEW
    assert NEW in smtp.to(OLD)[-1].get_content()


def test_entering_the_old_address_again_cancels_a_change(confirmed, smtp):
    change_email(confirmed, NEW)
    change_email(confirmed, OLD)
    assert confirmed.post(smtp.link(NEW)).status_code == 404
    assert address_of("Ana") == OLD


def test_a_new_password_cancels_a_change_of_address(confirmed, smtp):
    change_email(confirmed, NEW)
    confirmed.post("/accounts/password/change/", {"oldpassword": PASSWORD, **twice(NEW_PASSWORD)})
    assert Client().post(smtp.link(NEW)).status_code == 404


def test_a_mistyped_address_is_replaced_at_once(client, smtp):
    sign_up(client, "Ana", email=OLD)
    change_email(client, NEW)
    assert address_of("Ana") == NEW
    assert client.post(smtp.link(OLD)).status_code == 404


def test_an_address_can_be_removed_and_is_told(confirmed, smtp):
    change_email(confirmed, "")
    assert address_of("Ana") == ""
    assert "removed" in smtp.to(OLD)[-1].get_content()


def test_with_no_mail_server_an_address_changes_at_once_but_needs_the_password(as_ana):
    assert "not your password" in text(change_email(as_ana, NEW, "wrong"))
    assert address_of("Ana") == ""
    change_email(as_ana, NEW)
    assert address_of("Ana") == NEW


def test_changes_of_address_are_limited(as_ana, smtp):
    pages = [text(change_email(as_ana, NEW)) for _ in range(6)]
    assert "5 times an hour" in pages[-1]
    assert len(smtp.mail) == 5


def settings_from(monkeypatch, url, site="https://mines.example.org"):
    monkeypatch.setenv("BEACONFIELD_SMTP_URL", url)
    monkeypatch.setattr("config.settings.security.SITE_URL", site)
    return runpy.run_module("config.settings.accounts")


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
class TestSettings:
    def test_the_mail_server_comes_from_the_environment(self, monkeypatch):
        found = settings_from(monkeypatch, " SMTP+TLS://me%40x.org:p%2Fw@mail.example.org ")
        names = ("HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "USE_SSL")
        values = [found[f"EMAIL_{name}"] for name in names]
        assert values == ["mail.example.org", 587, "me@x.org", "p/w", True, False]
        assert found["DEFAULT_FROM_EMAIL"] == "Beaconfield <no-reply@mines.example.org>"

    @pytest.mark.parametrize("url", ["mail.example.org", "smtp://", "smtp://mail:port"])
    def test_a_bad_mail_server_is_refused_by_name(self, monkeypatch, url):
        with pytest.raises(ImproperlyConfigured, match="BEACONFIELD_SMTP_URL must"):
            settings_from(monkeypatch, url)

    def test_mail_needs_the_sites_address(self, monkeypatch):
        with pytest.raises(ImproperlyConfigured, match="needs BEACONFIELD_URL"):
            settings_from(monkeypatch, "smtp://mail.example.org", site="")
