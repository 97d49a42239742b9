import pytest
from django.test import Client

from accounts.auth.forms import SignupForm
from accounts.models import User
from core.realtime.consumers import Close
from tests.accounts.support import (
    NEW_PASSWORD,
    PASSWORD,
    make_user,
    play_as_guest,
    sign_in,
    sign_up,
    text,
    twice,
    visitor,
)

pytestmark = pytest.mark.django_db

LOCKED = "Too many wrong tries"


def test_a_sign_up_needs_no_email_and_leads_straight_to_next(client):
    assert 'name="next" value="/daily/"' in text(client.get("/accounts/signup/?next=/daily/"))
    assert sign_up(client, "Ana", next="/daily/").url == "/daily/"
    assert visitor(client).user_id == User.objects.get().pk


def test_next_survives_a_switch_between_sign_in_and_sign_up(client):
    assert "/signup/?next=%2Fdaily%2F" in text(client.get("/accounts/login/?next=/daily/"))
    assert "/login/?next=%2Fdaily%2F" in text(client.get("/accounts/signup/?next=/daily/"))


def test_without_next_a_sign_in_returns_to_the_page_it_began_on(client):
    page = client.get("/accounts/login/", headers={"referer": "http://testserver/races/?a=1"})
    assert 'name="next" value="/races/?a=1"' in text(page)


@pytest.mark.parametrize(
    "target", ["https://other.example/", "//other.example", "/\\other.example", "a", "/a\r\nb: c"]
)
def test_next_never_leaves_the_site(client, target):
    assert sign_up(client, "Ana", next=target).url == "/"


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        (twice("short"), "too short"),
        (twice("password1"), "too common"),
        (twice("anastasia1"), "too similar to the name"),
        ({"password2": "something else"}, "same password each time"),
        ({"email": "not an address"}, "valid email address"),
    ],
)
def test_a_refused_sign_up_says_why_and_keeps_the_name(client, fields, reason):
    page = text(sign_up(client, "Anastasia", **fields))
    assert reason in page
    assert 'value="Anastasia"' in page
    assert not User.objects.exists()


def test_a_name_taken_during_a_sign_up_is_an_ordinary_refusal(client, monkeypatch):
    save = SignupForm.save
    monkeypatch.setattr(SignupForm, "save", lambda *args: make_user("ANA") and save(*args))
    assert "That name is taken" in text(sign_up(client, "Ana"))
    assert User.objects.get().username == "ANA"


@pytest.mark.slow
@pytest.mark.either_database
def test_thirty_people_on_one_address_sign_up_mistype_and_sign_in():
    for number in range(30):
        client, name = Client(), f"Pupil {number}"
        play_as_guest(client)
        assert sign_up(client, name, password2="a typo").status_code == 200
        assert sign_up(client, name).status_code == 302
        client.post("/accounts/logout/")
        for _ in range(2):
            assert "do not match" in text(sign_in(client, name, "a typo"))
        assert sign_in(client, name).status_code == 302
    assert User.objects.count() == 30


def test_one_address_cannot_sign_up_without_end(client, settings):
    settings.ACCOUNT_RATE_LIMITS = {"signup": "2/m/ip"}
    codes = [sign_up(Client(), name).status_code for name in ("Ana", "Ben", "Cy")]
    assert codes == [302, 302, 429]


@pytest.mark.parametrize(
    ("limit", "path"),
    [
        ("signup", "signup/"),
        ("login", "login/"),
        ("reset_password_from_key", "password/reset/key/1-set-password/"),
    ],
)
def test_a_limit_names_its_own_wait_and_checks_no_password(client, ana, settings, limit, path):
    settings.ACCOUNT_RATE_LIMITS = {limit: "1/7m/ip"}
    client.post(f"/accounts/{path}")
    page = client.post(f"/accounts/{path}", {"login": "Ana", "password": "a wrong guess"})
    assert page.status_code == 429
    assert "Wait 7 minutes" in text(page)
    assert not any(words in text(page) for words in ("do not match", "a wrong guess"))


def test_wrong_passwords_lock_the_account_however_it_is_typed_and_from_wherever(client, ana):
    for number, name in enumerate(["Ana", "ANA", " ana ", "Ａna"] * 2):
        elsewhere = {"REMOTE_ADDR": f"192.0.2.{number}", "HTTP_HOST": f"host{number}.example"}
        assert "do not match" in text(sign_in(client, name, "wrong", **elsewhere))
    assert LOCKED in text(sign_in(client, "Ana"))
    assert sign_in(client, make_user("Ben").username).status_code == 302


def test_tries_at_a_locked_account_do_not_lock_out_the_office(client, ana, settings):
    limits = settings.ACCOUNT_RATE_LIMITS
    settings.ACCOUNT_RATE_LIMITS = limits | {
        "login_failed": limits["login_failed"].replace("200/", "10/")
    }
    for _ in range(12):
        sign_in(client, "Ana", "wrong")
    assert sign_in(client, make_user("Ben").username).status_code == 302


def test_an_address_typed_as_a_name_gets_a_hint(client):
    assert "not your email address" in text(sign_in(client, "ana@example.org"))


def test_admin_signs_in_through_the_throttled_page(client):
    make_user("Root", is_staff=True, is_superuser=True)
    response = client.post("/admin/login/?next=/admin/", {"username": "Root", "password": PASSWORD})
    assert response.url == "/accounts/login/?next=%2Fadmin%2F"
    assert visitor(client).is_guest
    sign_in(client, "Root")
    assert client.get("/admin/login/").url == "/admin/"


def test_staff_cannot_try_passwords_on_admins_own_form(client):
    make_user("Root", is_staff=True, is_superuser=True)
    helper = make_user("Hal", is_staff=True)
    client.force_login(helper)
    client.post("/admin/login/", {"username": "Root", "password": PASSWORD})
    assert visitor(client).user_id == helper.pk


def test_a_player_is_refused_admin(as_ana):
    assert as_ana.get("/admin/", follow=True).status_code == 403


def test_a_password_change_signs_out_other_devices_and_closes_sockets(ana, as_ana, closed):
    phone = Client()
    sign_in(phone, "Ana")
    url = "/accounts/password/change/"
    assert "not your password" in text(as_ana.post(url, {"oldpassword": "no", **twice("x" * 9)}))
    assert as_ana.post(url, {"oldpassword": PASSWORD, **twice(NEW_PASSWORD)}).url == "/accounts/"
    assert closed == [(f"user-{ana.pk}", Close.SIGNED_OUT)]
    assert visitor(as_ana).user_id == ana.pk
    assert visitor(phone).is_guest
    assert sign_in(phone, "Ana", NEW_PASSWORD).status_code == 302


@pytest.mark.parametrize(
    "page", ["", "name/", "email/", "recovery-code/", "delete/", "2fa/", "password/change/"]
)
def test_account_pages_ask_a_guest_to_sign_in(client, page):
    assert client.get(f"/accounts/{page}").url == f"/accounts/login/?next=/accounts/{page}"


FIELDS = (
    "login username name email code password password1 password2 oldpassword profile next theme"
)


@pytest.mark.parametrize("junk", [None, "a\0b", "\ud7ff\U0010ffff", "9" * 5000], ids=range(4))
def test_no_form_breaks_on_junk(client, as_ana, junk):
    data = dict.fromkeys(FIELDS.split(), junk) if junk else {}
    for page in (
        *("signup/", "login/", "recover/", "password/reset/", "password/change/", "settings/"),
        *("name/", "email/", "privacy/", "recovery-code/", "delete/", "reauthenticate/"),
        *("2fa/authenticate/", "2fa/totp/activate/", "2fa/backup-codes/", "confirm-email/x/"),
        "password/reset/key/zzzzzzzzzzzzzzz-x/",
    ):
        for browser in (client, as_ana):
            assert browser.post(f"/accounts/{page}", data).status_code < 500
