"""Signing in while both the guest and the account have a game running."""

import re
from datetime import timedelta

import pytest
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.test import Client
from django.utils import timezone

from accounts.auth import credentials
from games.models import Game
from tests.accounts.device import ADD, SIGN_IN, Device
from tests.accounts.support import (
    HIDDEN,
    NEW_PASSWORD,
    PASSWORD,
    app_code,
    hidden_fields,
    play_as_guest,
    sign_in,
    text,
    twice,
    visitor,
)
from tests.games.support import lose, start

pytestmark = pytest.mark.django_db

QUESTION = "/accounts/login/which-game/"
WARNING = "unfinished Easy classic game</a> comes with you"


@pytest.fixture
def games(client, ana):
    earlier = timezone.now() - timedelta(days=1)
    return {
        "account": start(ana.player, level="hard", started_at=earlier),
        "guest": start(play_as_guest(client)),
    }


def running():
    return set(Game.objects.filter(status="playing"))


def send(client, url, fields):
    page = client.get(url)
    assert WARNING in text(page)
    return client.post(url, hidden_fields(page) | fields)


def by_password(client, user, password=PASSWORD):
    return send(client, "/accounts/login/?next=/accounts/", {"login": "Ana", "password": password})


def by_two_factor(client, user):
    TOTP.activate(user, secret := generate_totp_secret())
    url = by_password(client, user).url
    assert client.get(QUESTION).url == "/accounts/login/"  # Not before the second factor.
    return client.post(url, hidden_fields(client.get(url)) | {"code": app_code(secret)})


def by_recovery_code(client, user):
    fields = {"name": "Ana", "code": credentials.issue_recovery_code(user=user)}
    return send(client, "/accounts/recover/", fields | twice(NEW_PASSWORD))


def by_reset_link(client, user):
    return send(client, client.get(credentials.reset_link(user)).url, twice(NEW_PASSWORD))


def by_passkey(client, user):
    phone, home = Device(), Client()
    home.force_login(user)
    home.post("/accounts/reauthenticate/", {"password": PASSWORD})
    home.post(ADD, phone.make(home))
    TOTP.activate(user, generate_totp_secret())  # The question must not bring its code back.
    form = text(client.get("/accounts/login/")).partition("passkey-sign-in")[2]
    return client.post(SIGN_IN, dict(re.findall(HIDDEN, form)) | phone.use(client))


@pytest.mark.parametrize("keep", ["guest", "account"])
@pytest.mark.parametrize(
    "way", [by_password, by_two_factor, by_recovery_code, by_reset_link, by_passkey]
)
def test_every_way_in_asks_which_game_goes_on(client, ana, games, way, keep):
    assert way(client, ana).url == QUESTION
    assert "Hard classic, begun 1\xa0day" in text(client.get(QUESTION))
    assert visitor(client).is_guest
    assert running() == set(games.values())
    page = client.post(QUESTION, {"keep-classic": games[keep].pk}, follow=True)
    assert visitor(client).user_id == ana.pk
    assert running() == {games[keep]}
    assert ana.player.games.count() == 2
    ended = "was in your account" if keep == "guest" else "you began as a guest"
    assert f"{ended} has ended, as a loss." in text(page)


def test_the_answer_leads_where_the_sign_in_was_going_and_can_be_repeated(client, ana, games):
    by_password(client, ana)
    answer = {"keep-classic": games["account"].pk}
    assert client.post(QUESTION, answer).url == "/accounts/"
    assert client.post(QUESTION, answer, follow=True).status_code == 200
    assert running() == {games["account"]}


def test_the_player_can_stay_a_guest_and_lose_neither(client, ana, games):
    by_password(client, ana)
    assert client.post(QUESTION, {"later": "1"}).url == "/"
    client.post(QUESTION, {"keep-classic": games["guest"].pk})
    assert visitor(client).is_guest
    assert running() == set(games.values())


def test_a_choice_of_a_game_that_has_gone_ends_nothing(client, ana, games):
    by_password(client, ana)
    newer = start(ana.player, seed=2)
    for answer in ({}, {"keep-classic": games["account"].pk}):
        assert "Nothing has ended" in text(client.post(QUESTION, answer))
    assert running() == {games["guest"], newer}


def test_without_a_clash_nothing_is_asked(client, ana, games):
    lose(games["account"])
    practice = start(ana.player, mode="practice", slot="practice", practice=True)
    assert by_password(client, ana).url == "/accounts/"
    assert running() == {games["guest"], practice}


def test_a_wrong_password_learns_nothing_of_the_accounts_game(client, ana, games):
    assert "Hard" not in text(by_password(client, ana, "a wrong guess"))
    assert client.get(QUESTION).url == "/accounts/login/"


def test_a_program_signs_in_unasked_keeps_the_newer_game_and_is_told(client, ana, games):
    page = text(sign_in(client, "Ana", follow=True))
    assert "The Hard classic game that was in your account has ended, as a loss." in page
    assert running() == {games["guest"]}
