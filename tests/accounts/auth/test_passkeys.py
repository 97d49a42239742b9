import json
import time

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session
from django.test import Client

from accounts import services
from accounts.exports import everything
from accounts.models import Player, User
from accounts.passkeys.keys import passkeys_of
from tests.accounts.device import ADD, SIGN_IN, Device
from tests.accounts.support import (
    NEW_PASSWORD,
    PASSWORD,
    app_code,
    make_user,
    play_as_guest,
    sign_in,
    text,
    twice,
    visitor,
)


def confirm(client):
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return client


@pytest.fixture
def as_ana(as_ana):
    return confirm(as_ana)


@pytest.fixture
def phone(as_ana):
    device = Device()
    as_ana.post(ADD, device.make(as_ana) | {"name": "Phone"})
    return device


def use(client, device, **fields):
    return client.post(SIGN_IN, device.use(client) | fields, follow=True)


def turn_on_two_factor(client):
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    client.post("/accounts/2fa/totp/activate/", {"code": app_code(secret)})


def test_a_passkey_signs_in_brings_the_guest_along_and_returns(client, ana, phone):
    guest = play_as_guest(client)
    page = use(client, phone, next="/guide/")
    assert page.redirect_chain == [("/guide/", 302)]
    assert visitor(client).user_id == ana.pk
    assert not Player.objects.filter(pk=guest.pk).exists()
    (exported,) = everything(ana.player)["account"]["passkeys"]
    assert exported.keys() == {"name", "added_at", "last_used_at"}
    assert exported["name"] == "Phone"
    assert exported["last_used_at"]


def test_a_passkey_leaves_the_password_working_alone(client, ana, phone):
    sign_in(client, "Ana")
    assert visitor(client).user_id == ana.pk
    assert [key.type for key in Authenticator.objects.all()] == ["webauthn"]


def test_with_two_factor_a_passkey_needs_no_code_and_the_password_still_does(as_ana, ana, phone):
    turn_on_two_factor(as_ana)
    by_passkey, by_password = Client(), Client()
    use(by_passkey, phone)
    assert visitor(by_passkey).user_id == ana.pk
    assert sign_in(by_password, "Ana").url == "/accounts/2fa/authenticate/"
    as_ana.post("/accounts/2fa/totp/deactivate/")
    assert [key.type for key in Authenticator.objects.all()] == ["webauthn"]


def test_a_passkey_does_not_get_round_a_suspension(client, ana, phone):
    services.suspend(user=ana, until=None, reason="Spam")
    assert "suspended for good" in text(use(client, phone))
    services.lift(user=ana)
    User.objects.update(is_active=False)
    assert "does not know that passkey" in text(use(client, phone))
    assert visitor(client).is_guest


@pytest.mark.parametrize("change", [{"origin": "https://example.org"}, {"locks": False}])
def test_an_answer_for_another_site_or_without_the_lock_is_refused(client, as_ana, phone, change):
    other = Device(**change)
    assert "was not accepted" in text(as_ana.post(ADD, other.make(as_ana)))
    vars(phone).update(change)
    use(client, phone)
    assert visitor(client).is_guest


def test_a_passkey_opens_only_its_own_account(client, phone):
    phone.user = b"%x" % make_user("Ben").pk
    assert "does not know that passkey" in text(use(client, phone))
    assert visitor(client).is_guest


def test_an_answer_works_once_and_for_ten_minutes(client, ana, phone, monkeypatch):
    first_tab, second_tab = phone.use(client), phone.use(client)
    assert Session.objects.count() == 1  # Ana's: asking stored none.
    client.post(SIGN_IN, first_tab)
    assert visitor(client).user_id == ana.pk
    assert "was sent before" in text(Client().post(SIGN_IN, first_tab, follow=True))
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert "run out of time" in text(Client().post(SIGN_IN, second_tab, follow=True))


def test_a_malformed_answer_is_refused_in_words(client, as_ana, phone):
    whole = json.loads(phone.use(client)["credential"])
    shapes = [[], 1, "a", {}, {"response": 1}, whole | {"response": {}}, whole | {"rawId": None}]
    shapes += [whole | {"response": whole["response"] | {part: ""}} for part in whole["response"]]
    for bad in ["", "{", "[" * 9000, " " * 30_000 + "1", '"\\u0000"', *map(json.dumps, shapes)]:
        answer = client.post(SIGN_IN, phone.use(client) | {"credential": bad}, follow=True)
        assert "could not be read" in text(answer) or "does not know" in text(answer)
        answer = as_ana.post(ADD, Device().make(as_ana) | {"credential": bad})
        assert answer.context["refusal"]
    assert visitor(client).is_guest
    assert Authenticator.objects.count() == 1


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("\ufeff My  <b>phone ", "My <b>phone"),
        ("", "Passkey"),
        ("a\u202e", "Passkey"),
        ("x" * 41, "x" * 40),
    ],
)
def test_a_form_sent_twice_adds_one_passkey_under_a_tidy_name(as_ana, ana, typed, kept):
    form = Device().make(as_ana) | {"name": typed}
    as_ana.post(ADD, form)
    page = as_ana.post(ADD, form, follow=True)
    assert [key.wrap().name for key in passkeys_of(ana)] == [kept]
    assert page.redirect_chain == [("/accounts/passkeys/", 302)]
    assert b"<b>phone" not in page.content


def test_an_account_has_ten_at_most(as_ana, ana):
    forms = [Device().make(as_ana) for _ in range(11)]
    pages = [as_ana.post(ADD, form) for form in forms]
    assert "can have 10 passkeys" in text(pages[-1])
    assert "can have 10 passkeys" in as_ana.post(f"{ADD}challenge/").json()["error"]
    assert passkeys_of(ana).count() == 10


def test_adding_and_removing_take_the_password_and_are_mailed(client, ana, smtp):
    client.force_login(ana)
    User.objects.update(email="ana@example.org")
    device = Device()
    assert "reauthenticate" in client.post(ADD, device.make(client)).url
    assert not passkeys_of(ana).exists()
    confirm(client).post(ADD, device.make(client))
    remove = f"/accounts/passkeys/{passkeys_of(ana).get().pk}/remove/"
    stale, ben = Client(), Client()
    stale.force_login(ana)
    assert "reauthenticate" in stale.post(remove).url
    sign_in(ben, make_user("Ben").username)
    confirm(ben).post(remove)
    client.get(remove)
    assert passkeys_of(ana).exists()
    assert [client.post(remove).url for _ in range(2)] == ["/accounts/passkeys/"] * 2
    assert "does not know that passkey" in text(use(Client(), device))
    assert [mail["Subject"].split(": ")[1] for mail in smtp.mail] == [
        "Passkey added",
        "Passkey removed",
    ]


def test_a_new_password_points_out_the_passkeys(as_ana, phone):
    fields = {"oldpassword": PASSWORD, **twice(NEW_PASSWORD)}
    assert "still sign you in" in text(
        as_ana.post("/accounts/password/change/", fields, follow=True)
    )


def test_a_site_with_only_single_sign_on_takes_no_passkey(client, phone, settings):
    form = phone.use(client)
    settings.OIDC_ONLY = True
    assert client.post(SIGN_IN, form).url == "/accounts/login/"
    assert visitor(client).is_guest


def test_a_refused_passkey_spares_no_later_sign_in_its_code(client, as_ana, ana, phone):
    turn_on_two_factor(as_ana)
    services.suspend(user=ana, until=None, reason="Spam")
    use(client, phone)
    services.lift(user=ana)
    assert sign_in(client, "Ana").url == "/accounts/2fa/authenticate/"
