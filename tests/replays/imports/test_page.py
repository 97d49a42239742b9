"""The import page, and what an imported game is."""

from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from django.urls import reverse
from django.utils import timezone

from accounts.services import delete_account
from core.offload import pools
from core.outages import Unavailable
from games.engine.log import Kind
from games.models import Game
from moderation.models import Check
from replays.imports import services
from replays.models import ImportedFile
from replays.views import imports
from stats.models import Placing, Totals
from tests.games.support import make_player, playing, start, win
from tests.replays.imports.support import (
    BOARD,
    STARTED_S,
    WIN,
    avf,
    evf,
    imported,
    real_files,
    rmv,
    upload,
)
from tests.replays.support import client_of

PAGE = "/games/import/"


@pytest.fixture
def ada(db):
    return make_player("ada")


@pytest.fixture
def own(ada):
    return client_of(ada)


def outcomes(answer):
    return [result.refusal.code if result.refusal else "ok" for result in answer.context["results"]]


@pytest.mark.slow
@pytest.mark.either_database
def test_peoples_files_give_their_board_result_and_time_and_can_be_replayed(own):
    for expected, data in real_files():
        game = imported(own, (expected.pop("file"), data))
        assert expected == {
            "board": game.board.to_text(),
            "three_bv": game.three_bv,
            "solved_three_bv": game.solved_three_bv,
            "result": game.status,
            "time_ms": game.time_ms,
        }
        for page in ("", "try/", "replay.evf"):
            assert own.get(game.get_absolute_url() + page).status_code == 200


@pytest.mark.parametrize("make", [avf, rmv, evf])
def test_one_good_file_leads_to_its_labelled_game_and_no_name_is_kept(own, make):
    game = imported(own, ("Zebedee's best.avf", make()))
    assert (game.board, game.status, game.time_ms) == (BOARD, "won", 800)
    assert game.started_at == datetime.fromtimestamp(STARTED_S, UTC)
    assert '<span class="badge">Imported</span>' in own.get(game.get_absolute_url()).text
    assert "Imported" in own.get(reverse("stats:own_history"), {"mode": "imported"}).text
    assert (
        own.get(reverse("stats:api_games", args=["ada"])).json()["games"][0]["mode"] == "imported"
    )
    for address in (
        *(game.get_absolute_url() + page for page in ("", "replay.evf")),
        *(PAGE, reverse("accounts:export_json")),
    ):
        assert b"Zebedee" not in own.get(address).content


def test_a_win_that_ranked_earns_nothing_when_it_comes_back(ada, settings):
    played = win(start(ada, started_at=timezone.now() - timedelta(days=1)))
    settings.FAIR_PLAY, bob = True, make_player("bob")
    client = client_of(bob)
    game = imported(client, client.get(reverse("replay-evf", args=[played.pk])).content)
    assert (game.level, game.time_ms, game.started_at) == ("easy", 30_000, played.started_at)
    assert not Placing.objects.filter(player=bob).exists()
    assert not Totals.objects.filter(player=bob).exists()
    assert not Check.objects.filter(game=game).exists()


@pytest.mark.parametrize("started_s", [0, 10**13])
def test_a_game_with_an_impossible_date_ends_at_its_import(own, started_s):
    before = timezone.now()
    game = imported(own, evf(started_s=started_s))
    assert before <= game.ended_at <= timezone.now()
    assert game.ended_at - game.started_at == timedelta(milliseconds=800)


def test_a_bad_file_loses_none_of_the_good_ones(own):
    answer = upload(own, avf(), ("<b>cut.evf", evf()[:59]), b"", rmv(), avf())
    assert (answer.status_code, Game.objects.count()) == (200, 2)
    assert "2 imported, 2 refused, 1 here already" in answer.text
    assert "&lt;b&gt;cut.evf" in answer.text
    assert "cut off" in answer.text
    assert all(game.get_absolute_url() in answer.text for game in Game.objects.all())


def test_one_bad_file_or_none_is_answered_on_the_form(own):
    board = upload(own, ("board.txt", BOARD.to_text().encode()))
    assert (board.status_code, "Import it as a board" in board.text) == (400, True)
    assert "Choose one or more" in upload(own).text
    assert "at most 100 files" in upload(own, *[b"x"] * 101).text


def test_the_same_file_is_one_game_for_each_player(own):
    game = imported(own)
    assert imported(own, ("renamed.avf", evf())) == game
    assert "already" in own.get(game.get_absolute_url()).text
    bob = client_of(make_player("bob"))
    his = imported(bob)
    assert his != game
    assert "already" not in bob.get(his.get_absolute_url()).text


def test_a_file_that_another_tab_stores_meanwhile_is_one_game(ada, monkeypatch):
    other_tab = partial(services.import_replay, data=evf(), by=ada)

    def overtaken(work, data):
        monkeypatch.undo()
        other_tab()
        return work(data)

    monkeypatch.setattr(pools.imports, "run_blocking", overtaken)
    assert other_tab() == (Game.objects.get(), False)


def test_a_guest_is_sent_to_sign_in(client, db):
    for answer in (client.get(PAGE), upload(client, evf())):
        assert answer.url == f"{reverse('account_login')}?next={PAGE}"
    assert not Game.objects.exists()


@pytest.mark.parametrize(
    ("module", "limit", "code", "status"),
    [
        (imports, "FILES_AN_HOUR", "too_fast", 429),
        (imports, "FILES_AN_HOUR_FROM_AN_ADDRESS", "too_fast", 429),
        (services, "MOST_KEPT", "not_allowed", 400),
        (services, "MOST_CLICKS_KEPT", "not_allowed", 400),
    ],
)
def test_files_past_a_limit_are_refused(own, monkeypatch, module, limit, code, status):
    monkeypatch.setattr(module, limit, 1)
    assert outcomes(upload(own, evf(), avf())) == [code, "ok"]
    assert upload(own, rmv()).status_code == status
    assert Game.objects.count() == 1


def test_a_busy_site_says_which_files_to_send_again(own, monkeypatch):
    def full(*_):
        raise Unavailable

    imported(own)
    monkeypatch.setattr(pools.imports, "run_blocking", full)
    assert outcomes(upload(own, evf(), avf())) == ["unavailable", "ok"]
    monkeypatch.setattr(imports, "UPLOAD_SECONDS", -1)
    assert upload(own, evf()).status_code == 503


def test_only_its_owner_deletes_an_import_and_only_an_import(ada, own):
    game, played = imported(own), win(start(ada))
    bob = client_of(make_player("bob"))
    for client, target in ((bob, game), (client_of(None), game), (own, played)):
        assert client.post(reverse("delete-import", args=[target.pk])).status_code == 404
    assert own.post(reverse("delete-import", args=[game.pk])).url == PAGE
    assert list(Game.objects.all()) == [played]
    assert imported(own).pk != game.pk


def test_an_import_is_exported_and_deleted_with_its_account(ada, own):
    game = imported(own)
    export = own.get(reverse("accounts:export_json")).json()
    assert [(g["mode"], g["board"]) for g in export["games"]] == [("imported", BOARD.to_text())]
    assert [file["game"] for file in export["imported_files"]] == [str(game.pk)]
    delete_account(user=ada.user)
    assert not Game.objects.exists()
    assert not ImportedFile.objects.exists()


def test_a_game_that_began_with_flags_is_played_again_from_its_first_open(site):
    ada = make_player("ada")
    own = client_of(ada)
    game = imported(own, evf(f"pf 0 3, lc 0 3, lr 0 3, {WIN}", ms=800))
    moves = own.get(game.get_absolute_url()).context["script"].moves
    assert [move["caption"] for move in moves[:3]] == ["Beacon", "Wasted click", "First click"]
    link = own.post(reverse("share-board", args=[game.pk])).url
    for page, options in (
        (reverse("try-from", args=[game.pk]), {"source": str(game.pk)}),
        (link, {"board": link.split("/")[-2]}),
    ):
        with playing(site, ada) as table:
            table.start(mode="practice", **options)
            assert table.stored.entries()[0][:3] == (Kind.OPEN, 0, 0)
            assert own.get(page).context["config"]["game"] == table.stored.pk
            table.win()
            assert (table.stored.status, table.stored.mode) == ("won", "imported-try")
