"""The recovery code, the operator's command and two-factor sign-in."""

from io import StringIO

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import CommandError, call_command
from django.test import Client

from accounts import services
from accounts.auth import credentials
from accounts.models import User
from core.realtime.consumers import Close
from tests.accounts.support import (
    NEW_PASSWORD,
    PASSWORD,
    app_code,
    at_once,
    make_user,
    play_as_guest,
    recovery_code_in,
    sign_in,
    sign_up,
    text,
    twice,
    visitor,
)

pytestmark = pytest.mark.django_db

SECOND_STEP = "/accounts/2fa/authenticate/"


def recover(client, name, code, password=NEW_PASSWORD):
    data = {"name": name, "code": code, "next": "/accounts/", **twice(password)}
    return client.post("/accounts/recover/", data, follow=True)


def operators_link(*arguments):
    output = StringIO()
    call_command("reset_password", *arguments, stdout=output)
    return output.getvalue().split()[-1]


@pytest.fixture
def code(ana):
    return credentials.issue_recovery_code(user=ana)


@pytest.fixture
def secret(as_ana):
    """Ana turns two-factor sign-in on."""
    url = "/accounts/2fa/totp/activate/"
    as_ana.post(as_ana.get(url).url, {"password": PASSWORD})
    secret = as_ana.get(url).context["form"].secret
    assert as_ana.post(url, {"code": app_code(secret)}).url == "/accounts/2fa/backup-codes/"
    return secret


def test_the_code_from_sign_up_works_once_and_gives_a_new_one(client, closed):
    first = recovery_code_in(sign_up(client, "Ana", next="/accounts/", follow=True))
    assert first not in text(client.get("/accounts/"))
    elsewhere = Client()
    second = recovery_code_in(recover(elsewhere, "Ana", first))
    assert (visitor(elsewhere).key, Close.SIGNED_OUT) in closed
    assert visitor(client).is_guest
    assert "do not match" in text(recover(client, "Ana", first))
    recover(client, "Ana", second, "yet another one")
    assert User.objects.get().check_password("yet another one")


def test_a_code_is_read_as_people_copy_it(client, ana, monkeypatch):
    monkeypatch.setattr("core.link_tokens.new_token", lambda _: "01ab" * 5)
    assert credentials.issue_recovery_code(user=ana) == "01AB-01AB-01AB-01AB-01AB"
    recover(client, " ANA ", "\ufeff olab OIAB–01ab01AB - ０１AB.\r\n")
    assert visitor(client).user_id == ana.pk


def test_a_code_opens_only_its_own_account(client, code):
    make_user("Ben")
    assert "do not match" in text(recover(client, "Ben", code))
    assert "do not match" in text(recover(client, "Ben", "-"))


def test_a_refused_password_does_not_spend_the_code(client, code):
    assert "too short" in text(recover(client, "Ana", code, "x"))
    assert credentials.holder_of_code(name="Ana", code=code)


def test_guesses_at_a_code_are_limited(client, code):
    for _ in range(10):
        recover(client, "Ana", "guess")
    assert "Too many tries" in text(recover(client, "ana", code))


def test_two_uses_of_a_code_at_once_count_once(transactional_db, code):
    found = [credentials.holder_of_code(name="Ana", code=code) for _ in range(2)]
    results = at_once(*[lambda u=user: credentials.recover(user=u, password="x") for user in found])
    assert results.count(None) == 1


def test_a_new_code_takes_the_password_and_cancels_the_old(code, as_ana):
    url = "/accounts/recovery-code/"
    assert "not your password" in text(as_ana.post(url, {"password": "wrong"}))
    assert credentials.holder_of_code(name="Ana", code=code)
    page = as_ana.post(url, {"password": PASSWORD})
    assert "no-store" in page["Cache-Control"]
    assert credentials.holder_of_code(name="Ana", code=recovery_code_in(page))
    assert not credentials.holder_of_code(name="Ana", code=code)


def test_a_code_does_not_get_round_a_suspension(client, ana, code):
    services.suspend(user=ana, until=None, reason="Cheating")
    assert "Cheating" in text(recover(client, "Ana", code))
    assert visitor(client).is_guest


def test_the_operators_link_sets_a_password_with_no_mail_server(client):
    user = make_user("Ana Lu")
    client.post(client.get(operators_link("ana", "LU")).url, twice(NEW_PASSWORD))
    assert visitor(client).user_id == user.pk
    assert sign_in(Client(), "Ana Lu", NEW_PASSWORD).status_code == 302


def test_a_reset_by_link_replaces_the_recovery_code(client, code):
    page = client.post(client.get(operators_link("Ana")).url, twice(NEW_PASSWORD), follow=True)
    assert credentials.holder_of_code(name="Ana", code=recovery_code_in(page))
    assert not credentials.holder_of_code(name="Ana", code=code)


def test_the_operator_is_told_of_an_unknown_name():
    with pytest.raises(CommandError, match="No player is called 'Nobody'"):
        operators_link("Nobody")


def test_two_factor_holds_back_the_session_and_the_guest_until_the_code(client, ana, secret):
    guest = play_as_guest(client)
    assert sign_in(client, "Ana", QUERY_STRING="next=/daily/").url == SECOND_STEP
    assert "Incorrect code" in text(client.post(SECOND_STEP, {"code": "12345"}))
    assert client.post(SECOND_STEP, {}).url == SECOND_STEP
    assert play_as_guest(client) == guest
    digits = app_code(secret)
    assert client.post(SECOND_STEP, {"code": f" {digits[:3]} {digits[3:]}"}).url == "/daily/"
    assert visitor(client).user_id == ana.pk


def test_a_backup_code_stands_in_once(as_ana, secret):
    backup = as_ana.get("/accounts/2fa/backup-codes/").context["unused_codes"][0]
    for status in (302, 200):
        client = Client()
        sign_in(client, "Ana")
        assert client.post(SECOND_STEP, {"code": backup}).status_code == status


def test_guesses_at_the_second_factor_are_limited(client, secret):
    sign_in(client, "Ana")
    for _ in range(8):
        client.post(SECOND_STEP, {"code": "1"})
    assert "Too many wrong tries" in text(client.post(SECOND_STEP, {"code": app_code(secret)}))


def test_neither_a_recovery_code_nor_a_link_gets_round_two_factor(secret, code):
    by_code, by_link = Client(), Client()
    assert recover(by_code, "Ana", code).request["PATH_INFO"] == SECOND_STEP
    assert by_link.post(by_link.get(operators_link("Ana")).url, twice(PASSWORD)).url == SECOND_STEP
    assert visitor(by_code).is_guest
    assert visitor(by_link).is_guest


def test_turning_two_factor_on_or_off_twice_ends_as_once_does(as_ana, secret):
    again = as_ana.post("/accounts/2fa/totp/activate/", {"code": app_code(secret)})
    assert again.url == "/accounts/2fa/backup-codes/"
    for _ in range(2):
        assert as_ana.post("/accounts/2fa/totp/deactivate/").url == "/accounts/2fa/"
        assert not Authenticator.objects.exists()


def test_reopening_the_set_up_keeps_its_key_and_a_later_set_up_has_another(as_ana, secret):
    url = "/accounts/2fa/totp/activate/"
    as_ana.post("/accounts/2fa/totp/deactivate/")
    scanned, reopened = (as_ana.get(url).context["form"].secret for _ in range(2))
    assert scanned == reopened != secret
    assert as_ana.post(url, {"code": app_code(scanned)}).url == "/accounts/2fa/backup-codes/"


def test_the_operator_can_turn_two_factor_off(client, secret):
    operators_link("Ana", "--remove-two-factor")
    assert sign_in(client, "Ana").url == "/"
