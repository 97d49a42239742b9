"""An offline game joins its player's history once, earns nothing, and is shown to nobody else."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse

from accounts.models import Player
from accounts.services import delete_account, save_preferences
from accounts.visitors import Visitor
from games import admission, days
from games.dealing import centre
from games.engine import LEVELS
from games.engine.log import Kind
from games.models import Game
from games.modes.daily import daily_board
from games.offline import services
from games.views import uploads
from games.visibility import Sight, daily_is_secret, sight
from moderation.models import Check
from stats.models import Placing, StreakDay, Totals
from tests.accounts.support import make_user, sign_in
from tests.games.offline.support import Browser, record
from tests.games.support import make_player, playing, start, win
from tests.moderation.support import admin_url, client_of, listed, make_administrator


@pytest.fixture
def ada(db):
    return make_player("Ada")


def error_of(response):
    return response.status_code, response.json()["error"]["code"]


def test_a_game_joins_once_with_its_replay_and_review(ada):
    browser, played, running = Browser(ada), record(), start(ada)
    first, again = browser.upload(played), browser.upload(played)
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json() == again.json()
    game = ada.games.get(pk=played["id"])
    assert (game.status, game.time_ms, game.practice, game.head_start) == ("won", 7000, True, 0)
    assert game.started_at.timestamp() * 1000 == played["started_at"]
    assert ada.games.get(status="playing") == running
    assert "5 × 5 Offline" in browser.get(first.json()["history"]).text
    replay = browser.get(first.json()["url"]).text
    assert "Custom offline practice" in replay
    assert "Forced guesses" in replay
    assert "Share this board" not in replay
    assert browser.get(reverse("replay-evf", args=[game.pk])).status_code == 200
    exported = browser.get(reverse("accounts:export_json")).json()["games"][0]
    assert (exported["mode"], len(exported["log"])) == ("offline", 8)
    delete_account(user=ada.user)
    assert not Game.objects.exists()


@pytest.mark.postgres
def test_tabs_that_send_one_game_at_once_store_it_once(transactional_db):
    ada, played = make_player("Ada"), record()

    def send(browser):
        try:
            return browser.upload(played).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(3) as tabs:
        statuses = sorted(tabs.map(send, [Browser(ada) for _ in range(3)]))
    assert statuses == [200, 200, 201]


def test_todays_daily_board_is_taken_like_any_other_and_earns_and_opens_nothing(ada, settings):
    settings.FAIR_PLAY = True
    daily = daily_board(days.today(), LEVELS["easy"])
    board = daily.board
    cells = [centre(9, 9), *(cell for cell in board.grid.cells if cell not in board.mines)]
    entries = [[Kind.OPEN, *cell, number] for number, cell in enumerate(cells)]
    claims = {"mode": "daily", "practice": False, "daily": daily.pk, "attempt": 1}
    played = record(board=board, level="easy", style="no-guess", entries=entries, **claims)
    assert Browser(ada).upload(played).status_code == 201
    game = ada.games.get()
    assert (game.won, game.mode, game.daily, game.attempt) == (True, "offline", None, 0)
    assert not any(table.objects.exists() for table in (Totals, Placing, StreakDay, Check))
    assert daily_is_secret(daily, ada)


def test_nobody_else_learns_of_it_not_even_staff(ada):
    online, own = win(start(ada)), Browser(ada)
    own.upload(record())
    game = ada.games.get(mode="offline")
    boss = make_administrator()
    staff = client_of(boss)
    lists = [reverse(f"stats:{name}", args=["Ada"]) for name in ("profile", "history", "api_games")]
    for page in lists:
        assert str(game.pk) in own.get(page).text
    for viewer, client in ((None, Client()), (boss.player, staff)):
        assert sight(viewer, game) is Sight.NOTHING
        for page in lists:
            shown = client.get(page).text
            assert str(online.pk) in shown
            assert str(game.pk) not in shown
        assert client.get(lists[2], {"before": game.pk}).status_code == 404
        for name in ("replay", "replay-evf", "board-text", "try-from", "stats:result"):
            assert client.get(reverse(name, args=[game.pk])).status_code == 403
    assert list(listed(staff, Game)) == [online]
    assert str(game.pk) not in staff.get(admin_url(ada.user)).text
    assert staff.get(admin_url(game)).status_code != 200
    assert own.post(reverse("share-board", args=[game.pk])).status_code == 403


def test_a_try_of_it_is_as_private_and_so_is_a_try_of_that(site, transactional_db):
    player = make_player("Cy")
    own = Browser(player)
    own.upload(record())
    source = player.games.get()
    assert "watch-link" not in own.get(reverse("try-from", args=[source.pk])).text
    with playing(site, player) as tab, playing(site) as spectator:
        for _ in range(2):
            tab.start(mode="practice", source=str(source.pk))
            assert spectator.watch(tab.game)["code"] == "forbidden"
            assert own.get(reverse("practice-game", args=[tab.game])).status_code == 200
            tab.move("resign")
            source = tab.stored
            assert sight(None, source) is Sight.NOTHING


def test_a_game_is_never_taken_for_another_owner(ada):
    hers, bobs, guests = Browser(ada), Browser(make_player("Bob")), Browser()
    assert len({hers.owner, bobs.owner, guests.owner}) == 3
    for sender, owner in ((bobs, hers), (guests, hers), (hers, guests)):
        assert error_of(sender.upload(record(owner=owner.owner))) == (409, "other_owner")
    assert not Game.objects.exists()
    assert not Player.objects.filter(user=None).exists()


def test_an_id_that_another_game_has_changes_nothing(ada):
    running, played = start(ada), record()
    Browser(make_player("Bob")).upload(played)
    for taken in (running.pk, played["id"]):
        assert error_of(Browser(ada).upload(record(id=str(taken)))) == (400, "id_taken")
    assert ada.games.get().running


def test_a_guests_game_makes_their_row_and_follows_them_into_an_account(db):
    browser, played, user = Browser(), record(), make_user("Ada")
    assert browser.upload(played).status_code == 201
    assert Game.objects.get().player.is_guest
    sign_in(browser, "Ada")
    browser.look()
    assert browser.upload(played).status_code == 200  # The first answer may have been lost.
    assert Game.objects.get().player == user.player


def test_only_the_newest_offline_games_are_kept(ada, monkeypatch):
    monkeypatch.setattr(services, "MOST_KEPT", 2)
    browser, online = Browser(ada), win(start(ada))
    played = [record(started_at=record()["started_at"] + step * 10_000) for step in range(3)]
    for fields in played:
        browser.upload(fields)
    kept = {str(game.pk) for game in ada.games.all()}
    assert kept == {str(online.pk), played[1]["id"], played[2]["id"]}


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (uploads, "UPLOADS_AN_HOUR"),
        (uploads, "UPLOADS_AN_HOUR_FROM_AN_ADDRESS"),
        (admission, "NEW_GUESTS_AN_HOUR"),
    ],
)
def test_past_a_limit_the_browser_is_told_to_keep_its_game(db, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0)
    assert error_of(Browser().upload(record())) == (429, "too_fast")
    assert not Game.objects.exists()


def test_a_body_that_is_no_record_is_refused_with_the_reason(db, client):
    for body, status, reason in (
        (b"", 400, "not JSON"),
        (b"\xff\xfe\xfd", 400, "not JSON"),
        (b"[" * 200_000, 400, "not JSON"),
        (b"[]", 400, "must be a JSON object"),
        (b"{}", 400, "owner is missing"),
        (b'{"owner": "guest"}', 400, "id is missing"),
        (b" " * 300_000, 413, "at most 256 KiB"),
    ):
        response = client.post(reverse("upload-game"), body, content_type="application/json")
        assert response.status_code == status
        assert reason in response.json()["error"]["message"]
    assert Client(enforce_csrf_checks=True).post(reverse("upload-game")).status_code == 403
    assert not Player.objects.exists()


def test_settings_changed_offline_leave_the_others_alone(ada):
    browser = Browser(ada)
    save_preferences(visitor=Visitor(ada.user_id), changes={"sound": True})
    for wrong in ({"theme": "pink"}, {"cell_size": 3}, {"cell_size": "32"}, {"sound": "no"}):
        assert error_of(browser.upload(wrong, to="upload-preferences")) == (400, "malformed")
    clash = browser.upload({"keys": "hint:c chord:c"}, to="upload-preferences")
    assert "C cannot be both" in clash.json()["error"]["message"]
    answer = browser.upload({"theme": "dark", "cell_size": 32}, to="upload-preferences").json()
    ada.refresh_from_db()
    assert answer == ada.preferences
    assert (answer["theme"], answer["cell_size"], answer["sound"]) == ("dark", 32, True)


def test_a_page_that_may_not_know_its_visitor_names_no_owner(db, client):
    assert "data-owner" in client.get(reverse("guide")).text
    for path in (reverse("offline"), "/nowhere/"):
        assert "data-owner" not in client.get(path).text
