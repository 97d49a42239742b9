"""Who sees an imported game."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from games import days
from games.engine.log import Entry, Kind
from games.models import Game
from games.visibility import Sight, sight
from tests.games.support import level_board, lose, make_player, playing, win
from tests.moderation.support import admin_url, make_administrator
from tests.replays.imports.support import imported, own_evf, upload
from tests.replays.support import client_of
from tests.rooms.support import game_of, quick_room, run_race
from tests.stats.support import start_daily, stored_daily

PAGES = ("", "odds/1/", "proof/1/", "try/", "replay.evf", "board.mbf", "board.txt")


@pytest.fixture
def ada(db):
    return make_player("ada")


@pytest.fixture
def bob(db):
    return make_player("bob")


def statuses(viewer, game):
    client = client_of(viewer)
    addresses = [game.get_absolute_url() + page for page in PAGES]
    addresses += [reverse(name, args=[game.pk]) for name in ("stats:result", "rooms:watch")]
    return {client.get(address).status_code for address in addresses}


def share(game):
    return client_of(game.player).post(reverse("share-board", args=[game.pk]))


def export_of(game):
    return client_of(game.player).get(reverse("replay-evf", args=[game.pk])).content


def guess_at(board):
    middle = (board.width // 2, board.height // 2)
    return own_evf(board, [Entry(Kind.OPEN, *middle), Entry(Kind.RESIGN, at=1)])


def test_an_import_is_its_owners_alone_until_shared_and_again_afterwards(ada, bob):
    game, adele = imported(client_of(ada)), make_administrator().player
    outsiders = (bob, adele, None)
    assert [statuses(viewer, game) for viewer in (ada, *outsiders)] == [{200}, *[{403}] * 3]
    assert client_of(bob).post(reverse("share-board", args=[game.pk])).status_code == 403

    link = share(game).url
    assert [statuses(viewer, game) for viewer in outsiders] == [{200}] * 3
    page = client_of(bob).get(link).text
    assert game.get_absolute_url() in page
    assert "imported" in page
    assert "Delete" not in client_of(bob).get(game.get_absolute_url()).text

    client_of(ada).post(f"{link}remove/")
    assert [statuses(viewer, game) for viewer in outsiders] == [{403}] * 3


def test_an_import_is_in_no_list_of_anybody_elses_even_when_shared(ada):
    game, adele = imported(client_of(ada)), client_of(make_administrator().player)
    share(game)
    for address in (
        *(reverse(f"stats:{name}", args=["ada"]) for name in ("profile", "history", "api_games")),
        reverse("admin:games_game_changelist"),
        admin_url(ada.user),
    ):
        answer = adele.get(address)
        assert (answer.status_code, str(game.pk) in answer.text) == (200, False), address
    assert adele.get(admin_url(game)).status_code != 200


def test_a_private_profile_shares_the_board_and_not_the_replay(bob):
    game = imported(client_of(make_player("eve", private=True)))
    assert client_of(bob).get(share(game).url).status_code == 200
    assert statuses(bob, game) == {403}


def test_a_socket_gives_no_import_and_no_try_of_one_to_an_outsider(site):
    ada, bob = make_player("ada"), make_player("bob")
    game = imported(client_of(ada))
    with playing(site, bob) as his, playing(site) as guest:
        assert his.watch(game)["type"] == "error"
        assert his.start(mode="practice", source=str(game.pk))["code"] == "forbidden"
        share(game)
        assert his.start(mode="practice", source=str(game.pk))["type"] == "snapshot"
        his.win()
        his.start(mode="practice", source=his.game)
        assert guest.watch(his.game)["type"] == "error"
    tries = Game.objects.filter(player=bob)
    assert [sight(ada, each) for each in tries] == [Sight.NOTHING] * 2


def test_a_finishers_import_of_the_daily_keeps_its_secret_when_shared(ada, bob, monkeypatch):
    played = win(start_daily(ada))
    game = imported(client_of(ada), export_of(played))
    link = share(game).url
    assert statuses(ada, game) == {200}
    assert statuses(bob, game) == {client_of(bob).get(link).status_code} == {403}
    lose(start_daily(bob))
    assert statuses(bob, game) == {client_of(bob).get(link).status_code} == {200}
    assert sight(None, game) is Sight.NOTHING
    monkeypatch.setattr(timezone, "now", lambda: played.daily.closes_at)
    assert sight(None, game) is Sight.EVERYTHING


def test_an_importer_who_has_not_played_the_daily_sees_nothing_of_it_until_they_have(ada, bob):
    his = client_of(bob)
    game = imported(his, export_of(win(start_daily(ada))))
    assert statuses(bob, game) == {share(game).status_code} == {403}
    exported = his.get(reverse("accounts:export_json")).json()["games"][0]
    assert (exported["board"], exported["log"]) == (None, None)
    assert his.get(reverse("stats:api_games", args=["bob"])).json()["games"][0]["figures"] is None
    attempt = start_daily(bob)
    assert (attempt.attempt, statuses(bob, game)) == (1, {403})
    lose(attempt)
    assert statuses(bob, game) == {200}


def test_yesterdays_daily_is_a_secret_for_as_long_as_its_ranking_is_open(ada, bob, monkeypatch):
    daily = stored_daily()
    monkeypatch.setattr(timezone, "now", lambda: daily.closes_at - timedelta(seconds=1))
    assert imported(client_of(ada), guess_at(daily.board)).daily == daily
    monkeypatch.setattr(timezone, "now", lambda: daily.closes_at)
    assert imported(client_of(bob), guess_at(daily.board)).daily is None


def test_in_mid_attempt_a_right_guess_and_a_wrong_one_get_the_same_answer(ada):
    right, wrong = start_daily(ada).board, level_board(seed=987)
    assert right != wrong
    for board in (right, wrong):
        assert "in the middle of a Daily" in upload(client_of(ada), guess_at(board)).text
    assert imported(client_of(ada), guess_at(level_board("medium"))).level == "medium"


def test_a_guess_at_tomorrows_board_or_a_running_races_is_not_confirmed(ada, bob):
    tomorrow = stored_daily(days.today() + days.ONE_DAY)
    race = game_of(run_race(quick_room(ada, bob)), ada)
    for board in (tomorrow.board, race.board):
        game = imported(client_of(ada), guess_at(board))
        share(game)
        assert (game.daily, sight(None, game)) == (None, Sight.EVERYTHING)
