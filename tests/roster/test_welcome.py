"""Using a one-time link."""

from datetime import timedelta

import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.db.models import F
from django.test import Client

from accounts import exports, services
from accounts.auth.credentials import holder_of_code
from accounts.models import User
from roster import jobs, links, views
from roster.models import SignInLink
from tests.accounts.support import (
    NEW_PASSWORD,
    PASSWORD,
    app_code,
    at_once,
    hidden_fields,
    make_user,
    play_as_guest,
    recovery_code_in,
    send_twice,
    sign_in,
    text,
    twice,
    visitor,
)
from tests.games.support import start, win
from tests.moderation.support import client_of
from tests.roster.support import use


def anna():
    return User.objects.named("Anna").get()


def is_unspent():
    return SignInLink.objects.get().state == "live" and not anna().has_usable_password()


def age_links(**time):
    SignInLink.objects.update(expires_at=F("expires_at") - timedelta(**time))


def give_second_factor(user):
    secret = generate_totp_secret()
    TOTP.activate(user, secret)
    return secret


def test_a_link_sets_a_password_once_on_a_closed_site(client, annas_link, settings):
    settings.MEMBERS_ONLY, settings.SIGN_UP = True, "closed"
    assert "<bdi>Anna</bdi>" in client.get(annas_link).text
    assert "too common" in text(use(client, annas_link, "password"))
    assert "same password" in text(use(client, annas_link, password2=PASSWORD))
    assert Client(enforce_csrf_checks=True).post(annas_link, twice(PASSWORD)).status_code == 403
    assert is_unspent()

    page = use(client, annas_link)
    assert page.wsgi_request.user == anna()
    assert holder_of_code(name="Anna", code=recovery_code_in(page)) == anna()
    again = use(Client(), annas_link, PASSWORD)
    assert (again.status_code, "has been used" in again.text) == (410, True)
    assert sign_in(Client(), "anna", NEW_PASSWORD).status_code == 302


def test_a_link_can_be_typed_carelessly(client, annas_link):
    token = annas_link.split("/")[2].upper().replace("-", " ").replace("0", "O").replace("1", "l")
    assert "<bdi>Anna</bdi>" in client.get(f"/welcome/{token}", follow=True).text
    for wrong in (token[:-1], "%00", "x" * 5000):
        page = client.get(f"/welcome/{wrong}/")
        assert (page.status_code, "not known" in page.text) == (404, True)


def test_a_link_lasts_14_days_and_is_purged_later(client, annas_link):
    age_links(days=13, hours=23)
    assert client.get(annas_link).status_code == 200
    assert exports.everything(anna().player)["sign_in_link"]["outstanding"] is True
    assert SignInLink.objects.get().digest not in exports.everything_as_json(anna().player)
    age_links(hours=1)
    jobs.purge_links()
    assert "has expired" in use(client, annas_link).text
    assert not anna().has_usable_password()
    age_links(days=14)
    jobs.purge_links()
    assert exports.everything(anna().player)["sign_in_link"] is None


def test_a_link_dies_when_a_password_is_set_another_way(client, annas_link):
    user = anna()
    user.set_password(PASSWORD)
    user.save()
    assert "no longer works" in use(client, annas_link).text
    assert anna().check_password(PASSWORD)


def test_a_suspension_holds_and_spends_nothing(client, annas_link):
    found_before = SignInLink.objects.get()
    services.suspend(user=anna(), until=None, reason="Rude.")
    page = use(client, annas_link)
    assert (page.status_code, "suspended for good" in page.text) == (403, True)
    assert links.spend(link=found_before, password=PASSWORD, form_id="") is None
    assert is_unspent()
    services.lift(user=anna())
    assert use(client, annas_link).wsgi_request.user == anna()


def test_somebody_else_is_signed_out_and_a_second_factor_is_still_asked_for(annas_link):
    secret, client = give_second_factor(anna()), client_of(make_user("Ben"))
    assert "Going on signs them out" in client.get(annas_link).text
    page = use(client, annas_link)
    assert page.request["PATH_INFO"] == "/accounts/2fa/authenticate/"
    assert page.wsgi_request.user.is_anonymous
    client.post("/accounts/2fa/authenticate/", {"code": app_code(secret)})
    assert visitor(client).user_id == anna().pk


@pytest.mark.parametrize(("second_factor", "members_only"), [(False, True), (True, False)])
@pytest.mark.parametrize("leave", [False, True])
def test_a_guests_games_come_along_unless_they_are_somebody_elses(
    client, annas_link, leave, second_factor, members_only, settings
):
    assert "not mine" not in client.get(annas_link).text
    win(start(play_as_guest(client)))
    settings.MEMBERS_ONLY = members_only
    secret = second_factor and give_second_factor(anna())
    assert "not mine" in client.get(annas_link).text
    use(client, annas_link, **({"leave_games": "on"} if leave else {}))
    if secret:
        client.post("/accounts/2fa/authenticate/", {"code": app_code(secret)})
    assert visitor(client).user_id == anna().pk
    assert anna().player.games.exists() is not leave


def test_a_double_click_signs_in_and_shows_the_code_that_works(client, annas_link):
    page = send_twice(client, annas_link, twice(NEW_PASSWORD))
    assert page.wsgi_request.user == anna()
    assert holder_of_code(name="Anna", code=recovery_code_in(page)) == anna()


def test_a_repeat_needs_the_same_form_and_password_and_must_be_prompt(annas_link):
    use(Client(), annas_link, form_id="first")
    tries = [use(Client(), annas_link, PASSWORD, form_id="first"), use(Client(), annas_link)]
    SignInLink.objects.update(used_at=F("used_at") - timedelta(seconds=30))
    tries.append(use(Client(), annas_link, form_id="first"))
    assert [(page.status_code, page.wsgi_request.user.pk) for page in tries] == [(410, None)] * 3


def test_a_second_tab_is_told_that_the_link_is_used(annas_link):
    client = Client(enforce_csrf_checks=True)
    first, second = (hidden_fields(client.get(annas_link)) for _ in range(2))
    use(client, annas_link, **first)
    page = use(client, annas_link, PASSWORD, **second)
    assert "has been used" in page.text
    assert "You are signed in as" in page.text
    assert anna().check_password(NEW_PASSWORD)


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_of_two_people_at_once_one_gets_in(annas_link):
    passwords = (PASSWORD, NEW_PASSWORD)
    pages = at_once(*(lambda word=word: use(Client(), annas_link, word) for word in passwords))
    got_in = [page.wsgi_request.user.is_authenticated for page in pages]
    assert sorted(got_in) == [False, True]
    assert anna().check_password(passwords[got_in.index(True)])


@pytest.mark.parametrize("limit", ["VISITS_BY_ADDRESS", "TRIES_BY_LINK"])
def test_a_limit_spends_nothing(client, annas_link, monkeypatch, limit):
    monkeypatch.setattr(views, limit, 0)
    assert use(client, annas_link).status_code == 429
    assert is_unspent()
