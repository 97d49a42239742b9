import uuid
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from accounts import exports, services
from accounts.models import Player
from games.engine import Board
from games.engine.formats import LARGEST_INPUT, write_mbf
from games.models import Game
from games.modes.practice import deal_from
from games.services import start_game
from replays import links
from replays.jobs import purge_imports
from replays.models import LinkedBoard, StoredReview
from replays.modes import first_cell
from replays.reviews import review_of
from replays.views import practice
from tests.games.engine.samples import INPUTS
from tests.games.support import lose, make_player, playing, start, win
from tests.replays.support import WALLED, client_of, eventful_loss
from tests.stats.support import start_daily

IMPORT = "/boards/import/"
BOARD = Board.from_text(WALLED)


def shared(game):
    return client_of(game.player).post(f"{game.get_absolute_url()}share/").url


def test_a_link_shows_who_set_the_time_and_sharing_twice_gives_one_link(db):
    game = win(start(make_player("ada")))
    assert shared(game) == shared(game)
    page = client_of(None).get(shared(game)).text
    assert "ada’s challenge" in page
    assert "0:30.000" in page
    assert game.get_absolute_url() in page


def test_a_private_players_link_reveals_only_the_board_and_the_time(site):
    game = win(start(make_player("evelyn", private=True)))
    page = client_of(None).get(shared(game)).text
    assert "0:30.000" in page
    with playing(site) as guest:
        snapshot = guest.start(mode="practice", board=str(LinkedBoard.objects.get().pk))
    for secret in ("evelyn", str(game.pk), game.pk.hex):
        assert secret not in page + str(snapshot)
    assert (guest.stored.board, guest.stored.practice) == (game.board, True)
    assert guest.stored.entries()[0][:3] == game.entries()[0][:3]


def test_a_link_to_todays_daily_keeps_the_spoiler_rule(site):
    ada, bob, cy = map(make_player, ("ada", "bob", "cyril"))
    address = shared(win(start_daily(ada)))
    options = {"mode": "practice", "board": str(LinkedBoard.objects.get().pk)}
    assert {client_of(viewer).get(address).status_code for viewer in (None, bob)} == {403}
    with playing(site, bob) as client:
        assert client.start(**options)["code"] == "forbidden"
        lose(start_daily(bob))
        assert client.start(**options)["practice"]
        client.win()
    assert client_of(bob).get(address).status_code == 200
    assert client_of(cy).get(client.stored.get_absolute_url()).status_code == 403


def test_only_a_whole_counted_win_sets_a_time_to_beat(db):
    ada = make_player("ada")
    lost, disqualified = eventful_loss(ada), win(start(ada))
    Game.objects.filter(pk=disqualified.pk).update(standing="disqualified")
    head_start = win(start_game(player=ada, deal=deal_from(lost, lost.entries()[:2])))
    for game in (lost, disqualified, head_start):
        assert "no time to beat" in client_of(None).get(shared(game)).text
    assert "with 1 hint" in client_of(None).get(shared(win(start(ada), hinted=True))).text


def test_only_its_owner_can_remove_a_link(site):
    game = win(start(make_player("ada")))
    address, link_id = shared(game), str(LinkedBoard.objects.get().pk)
    for viewer in (None, make_player("bob")):
        assert client_of(viewer).post(f"{address}remove/").status_code == 404
    assert client_of(game.player).post(f"{address}remove/").url == game.get_absolute_url()
    assert client_of(None).get(address).status_code == 404
    with playing(site) as guest:
        assert guest.start(mode="practice", board=link_id)["code"] == "not_found"


def test_text_and_mbf_import_the_same_board_once(db, client):
    pasted = client.post(IMPORT, {"text": "\ufeff" + WALLED.replace("\n", " \r\n\r\n")})
    uploaded = client.post(IMPORT, {"file": SimpleUploadedFile("a.mbf", write_mbf(BOARD))})
    link = LinkedBoard.objects.get()
    assert pasted.url == uploaded.url == link.get_absolute_url()
    assert link.board == BOARD
    assert pasted.url in client.get(IMPORT).text


@pytest.mark.parametrize(
    ("text", "upload", "message"),
    [
        ("", None, "Paste a board, or choose a file."),
        ("\n" + WALLED[:-2], None, "Row 6 (line 7) has 3 cells"),
        ("<b>" + WALLED, None, "Row 1, column 1 holds &#x27;&lt;&#x27;"),
        ("", b"", "empty"),
        ("", write_mbf(BOARD)[:-1], "cut off after byte 11"),
        ("", b"." * (LARGEST_INPUT + 1), "runs past byte 32,768"),
        (WALLED[::-1], write_mbf(BOARD), "different boards"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_refused_import_says_why_and_keeps_the_text(db, client, text, upload, message):
    files = {} if upload is None else {"file": SimpleUploadedFile("a.mbf", upload)}
    response = client.post(IMPORT, {"text": text, **files})
    assert (response.status_code, response.context["form"]["text"].value()) == (400, text)
    assert message in response.text
    assert not Player.objects.exists()


def test_a_replay_given_as_a_board_is_sent_to_the_replay_importer(db):
    def given_by(client, **more):
        replay = SimpleUploadedFile("a.mbf", (INPUTS / "import-own-replay.evf").read_bytes())
        return client.post(IMPORT, {"file": replay, **more})

    member = client_of(make_player("ada"))
    passed_on = given_by(member)
    assert (passed_on.status_code, passed_on.url) == (307, "/games/import/")
    for refused in (given_by(Client()), given_by(member, text=WALLED)):
        [error] = refused.context["form"].errors["file"]
        assert "a replay (EVF)" in error
        assert '<a href="/games/import/">import it' in refused.text


def test_imports_are_rate_limited(db, client, monkeypatch):
    monkeypatch.setattr(practice, "IMPORTS_AN_HOUR", 1)
    answers = [client.post(IMPORT, {"text": text}) for text in (WALLED, WALLED[::-1])]
    assert [answer.status_code for answer in answers] == [302, 429]
    assert LinkedBoard.objects.count() == 1


def test_refused_imports_are_rate_limited_too_and_keep_the_text(db, client, monkeypatch):
    monkeypatch.setattr(practice, "IMPORT_TRIES_AN_HOUR", 1)
    first, second = (client.post(IMPORT, {"text": text}) for text in ("no", WALLED))
    assert (first.status_code, second.status_code) == (400, 429)
    assert "1 tries an hour" in second.text
    assert WALLED in second.text


def test_a_first_click_on_a_mine_moves_to_the_nearest_blank():
    assert first_cell(BOARD, (2, 3)) == (2, 1)
    assert first_cell(BOARD, (1, 3)) == (1, 3)
    assert first_cell(Board.from_text("**.\n***\n.**"), (2, 1)) == (2, 0)


def test_an_import_plays_as_practice_and_lives_longer_for_it(site):
    link = links.import_board(board=BOARD, by=make_player("ada"))
    with playing(site) as guest:
        assert guest.start(mode="practice", board=str(link.pk), x=5, y=0)["code"] == "out_of_range"
        assert guest.start(mode="practice", board="no")["code"] == "malformed"
        snapshot = guest.start(mode="practice", board=str(link.pk), x=2, y=3)
    assert (snapshot["status"], snapshot["practice"]) == ("playing", True)
    assert guest.stored.board == BOARD
    assert LinkedBoard.objects.get().expires_at > timezone.now() + timedelta(days=179)


def test_an_older_practice_game_never_stands_in_for_a_new_import(db):
    ada = make_player("ada")
    client = client_of(ada)
    for _ in range(2):
        start(ada, WALLED, mode="practice", slot="practice", practice=True)
        address = client.post(IMPORT, {"text": WALLED}).url
        assert client.get(address).context["config"]["game"] is None
    begun_there = start(ada, WALLED, mode="practice", slot="practice", practice=True)
    assert client.get(address).context["config"]["game"] == begun_there.pk


def test_only_expired_imports_are_purged(db):
    ada = make_player("ada")
    old, new = (
        links.import_board(board=Board.from_text(t), by=ada) for t in (WALLED, WALLED[::-1])
    )
    share = links.share_board(game=win(start(ada)), by=ada)
    LinkedBoard.objects.filter(pk=old.pk).update(expires_at=timezone.now())
    purge_imports()
    assert set(LinkedBoard.objects.all()) == {new, share}


def test_links_follow_a_guest_into_an_account_its_export_and_its_deletion(db):
    guest, ada = Player.objects.create(guest_key=uuid.uuid4().hex), make_player("ada")
    game = eventful_loss(guest)
    review_of(game)
    links.import_board(board=BOARD, by=guest)
    links.share_board(game=game, by=guest)
    services.merge_guest(guest_key=guest.guest_key, user=ada.user)
    exported = exports.everything(ada)["boards"]
    assert [(row["game"], row["board"]) for row in exported] == [(None, WALLED), (game.pk, WALLED)]
    services.delete_account(user=ada.user)
    assert not LinkedBoard.objects.exists()
    assert not StoredReview.objects.exists()
