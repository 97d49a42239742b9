"""Whose the mistakes are: privacy, guests, the export and the deletion."""

from datetime import timedelta

from django.test import Client
from django.utils import timezone

from accounts import exports, services
from accounts.models import Player
from learn import solving
from learn.models import ExaminedGame, Mistake
from tests.games.support import make_player
from tests.learn.mistakes.support import PAGE, blunder, examine, one_mistake, open_mistake, shown
from tests.replays.support import client_of
from tests.rooms.support import cookies_of, make_guest


def test_nobody_else_can_open_or_answer_one_or_see_the_counts(client, ada):
    mistake = one_mistake(client, ada)
    url, profile = mistake.get_absolute_url(), client.get("/statistics/", follow=True)
    assert "Patterns seen and missed" in profile.text
    for other in (None, make_player("root", is_staff=True, is_superuser=True)):
        visitor = client_of(other)
        assert visitor.get(url).status_code == 404
        assert visitor.post(f"{url}0/", {"action": "give-up"}).status_code == 404
        seen = visitor.get(profile.request["PATH_INFO"])
        assert "Latest games" in seen.text
        assert "Training" not in seen.text
    assert Mistake.objects.get().showings == 0


def test_a_newcomer_is_told_what_comes_here_and_nothing_is_stored(client, db):
    assert "No mistakes to practise yet" in client.get(PAGE).text
    assert examine(client)["again"] is None
    assert client.get(f"{PAGE}next/").url == PAGE
    assert not Player.objects.exists()


def test_a_guest_trains_stays_and_brings_it_all_to_an_account(client, ada):
    own = one_mistake(client, ada)
    guest, browser = make_guest(), Client()
    browser.cookies.load(cookies_of(guest))
    blunder(guest)
    game = blunder(guest, 1)
    examine(browser)
    assert "Patterns seen and missed" in browser.get(PAGE).text
    long_ago = timezone.now() - timedelta(days=20)
    Player.objects.filter(pk=guest.pk).update(last_seen=long_ago)
    missed = guest.mistakes.get(game=game)
    open_mistake(browser, missed)("wrong")
    assert not services.purge_guest(player_id=guest.pk, idle_since=long_ago + timedelta(days=1))

    services.merge_guest(guest_key=guest.guest_key, user=ada.user)
    assert set(ada.mistakes.all()) == set(Mistake.objects.all()) == {own, missed}
    assert ada.mistakes.get(game=game).due_at == missed.due_at
    assert ada.examined.count() == 3
    assert examine(client)["examined"] == 0


def test_the_export_has_positions_for_the_player_alone_and_deletion_leaves_nothing(client, ada):
    mistake = one_mistake(client, ada)
    own, taken = (exports.everything(ada, by)["mistakes"] for by in (None, make_player("root")))
    assert own["puzzles"][0]["position"] == shown(mistake).view
    assert taken["puzzles"] == [own["puzzles"][0] | {"position": None}]
    assert own["patterns"] == [{"game": mistake.game_id, "seen": {"1-2": 1}, "missed": {"1-2": 1}}]
    services.delete_account(user=ada.user)
    assert not Mistake.objects.exists()
    assert not ExaminedGame.objects.exists()


def test_an_account_that_is_deleted_during_an_answer_is_told_so(client, ada, monkeypatch):
    url, respond = one_mistake(client, ada).get_absolute_url(), solving.respond

    def delete_and_respond(*arguments):
        services.delete_account(user=ada.user)
        return respond(*arguments)

    monkeypatch.setattr(solving, "respond", delete_and_respond)
    reply = client.post(f"{url}0/", {"action": "give-up"}).json()
    assert reply["error"]["message"] == "This account is gone."
