"""Merging, exporting and deleting, with every app's hooks in place."""

import csv
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts import jobs
from accounts.models import Player
from games.models import Game
from tests.accounts.support import PASSWORD, play_as_guest, sign_in, sign_up, text
from tests.games.support import lose, start, win

pytestmark = pytest.mark.django_db


def play_three(player):
    win(start(player))
    lose(start(player, seed=2))
    start(player, seed=3)


def test_a_guests_games_reach_the_account_and_both_exports(client, ana):
    win(start(ana.player, seed=4))
    play_three(play_as_guest(client))
    assert "now in your account" in text(sign_in(client, "Ana", follow=True))
    games = client.get("/accounts/export/data.json").json()["games"]
    rows = list(csv.DictReader(text(client.get("/accounts/export/games.csv")).splitlines()))
    for exported in (games, rows):
        assert [game["status"] for game in exported] == ["won", "won", "lost", "playing"]
    assert [game["board"] is None for game in games] == [False, False, False, True]


def test_deleting_an_account_deletes_its_games(ana, as_ana):
    play_three(ana.player)
    as_ana.post("/accounts/delete/", {"password": PASSWORD})
    assert not Game.objects.exists()


def test_purging_a_guest_deletes_their_games(client):
    play_three(play_as_guest(client))
    Player.objects.update(last_seen=timezone.now() - timedelta(days=100))
    assert jobs.purge_guests() == 1
    assert not Game.objects.exists()


@pytest.mark.parametrize("name", ["Mary O'Neil", "J. R. Jr.", "प्रियंका", "علی\u200cرضا", "王小明"])
def test_the_link_to_ones_profile_works_with_any_name(client, name):
    page = sign_up(client, name, next="/accounts/", follow=True)
    link = re.search(r'<dd><a href="(/players/[^"]+)"', text(page))[1]
    profile = Client().get(link)
    assert profile.status_code == 200
    assert name in text(profile)
