"""Sign-up in one step from the Daily, and the recovery code that is offered afterwards."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.auth import credentials
from accounts.models import User
from tests.accounts.support import (
    PASSWORD,
    hidden_fields,
    make_user,
    play_as_guest,
    recovery_code_in,
    sign_in,
    text,
    visitor,
)
from tests.games.support import lose, start, win

pytestmark = pytest.mark.django_db

QUICK, CODE = "/accounts/signup/quick/", "/accounts/recovery-code/"
OFFER = "Save your recovery code"
HTMX = {"HX-Request": "true"}


def join(client, name="Ana", password=PASSWORD, **options):
    hidden = hidden_fields(client.get("/daily/?level=medium"))
    return client.post(QUICK, hidden | {"username": name, "password1": password}, **options)


def result(client, game):
    return text(client.get(reverse("stats:result", args=[game.pk])))


@pytest.mark.parametrize(("headers", "header"), [({}, "Location"), (HTMX, "HX-Redirect")])
def test_a_name_and_one_password_lead_to_todays_board(client, headers, header):
    practice = win(start(play_as_guest(client)))
    answer = join(client, "\ufeff Ana  Lu ", headers=headers)
    assert answer[header] == "/daily/?level=medium"
    page = text(client.get(answer[header]))
    assert "needs an account" not in page
    assert "Write down" not in page
    user = User.objects.get(username="Ana Lu")
    assert user.check_password(PASSWORD)
    assert list(user.player.games.all()) == [practice]


@pytest.mark.parametrize(
    ("name", "password", "reason"),
    [
        ("BILL", PASSWORD, "That name is taken"),
        ("BiII", PASSWORD, "looks too like"),
        ("Ana", "short", "too short"),
        ("Ana", "password123", "too common"),
        ("Anastasia", "anastasia1", "too similar"),
    ],
)
@pytest.mark.parametrize("headers", [{}, HTMX])
def test_a_refusal_says_why_and_keeps_what_was_typed(client, headers, name, password, reason):
    make_user("Bill")
    answer = join(client, name, password, headers=headers)
    for part in (reason, f'value="{name}"', f'value="{password}"'):
        assert part in text(answer)
    assert hidden_fields(answer)["next"] == "/daily/?level=medium"
    assert "no-store" in answer["Cache-Control"]
    assert ("<html" in text(answer)) != bool(headers)
    assert User.objects.count() == 1


@pytest.mark.parametrize(("headers", "status"), [({}, 429), (HTMX, 200)])
def test_it_shares_sign_ups_limit(client, settings, headers, status):
    settings.ACCOUNT_RATE_LIMITS = {"signup": "1/10m/ip"}
    Client().post("/accounts/signup/")
    answer = join(client, headers=headers)
    assert (answer.status_code, User.objects.count()) == (status, 0)
    assert "Wait 10 minutes" in text(answer)
    assert 'value="Ana"' in text(answer)


def test_the_code_is_offered_after_each_game_on_any_device_until_it_is_saved(client):
    join(client)
    game = lose(start(User.objects.get().player))
    assert OFFER in result(client, game)
    assert OFFER not in result(client, win(start(make_user("Ben").player)))
    assert client.post(f"{CODE}saved/").url == CODE  # There is none to have saved.
    form = hidden_fields(client.get(CODE, headers={"Referer": "http://testserver/daily/"}))
    page = client.post(CODE, form)
    code = recovery_code_in(page)
    assert credentials.holder_of_code(name="Ana", code=code)
    stored = str([*User.objects.values(), *(s.get_decoded() for s in Session.objects.all())])
    assert not any(secret in stored for secret in (code, code.replace("-", ""), form["form_id"]))

    laptop = Client()
    sign_in(laptop, "Ana")
    assert OFFER in result(laptop, game)
    assert 'name="next" value="/daily/"' in text(page)
    assert client.post(f"{CODE}saved/", {"next": "/daily/"}).url == "/daily/"
    assert OFFER not in result(laptop, game)
    assert credentials.holder_of_code(name="Ana", code=code)


@pytest.mark.parametrize("why", ["an hour has passed", "another browser", "it is saved"])
def test_the_code_takes_the_password_but_where_the_player_has_just_signed_up(client, why):
    join(client)
    if why == "an hour has passed":
        User.objects.update(date_joined=timezone.now() - timedelta(minutes=61))
    elif why == "another browser":
        sign_in(client := Client(), "Ana")
    else:
        client.post(CODE)
        client.post(f"{CODE}saved/")
    assert not visitor(client).is_guest
    before = User.objects.get().recovery_digest
    assert client.post(CODE).context["form"].errors["password"]
    assert User.objects.get().recovery_digest == before
    code = recovery_code_in(client.post(CODE, {"password": PASSWORD}))
    assert credentials.holder_of_code(name="Ana", code=code)
