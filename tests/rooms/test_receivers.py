"""Signing in, suspension, deletion and export, as rooms see them."""

import pytest

from accounts import services as accounts
from accounts.exports import everything
from accounts.models import FOR_GOOD
from games.visibility import seat_of
from rooms import jobs
from rooms.models import Room
from rooms.page.state import RoomState
from rooms.races import ratings
from tests.games.support import lose, win
from tests.rooms.support import (
    deal_coop,
    entrant_of,
    game_of,
    make_guest,
    make_players,
    make_room,
    places,
    quick_room,
    run_race,
)

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_guest_who_signs_in_mid_race_keeps_seat_game_and_room():
    (ada, bob), guest = make_players("ada", "bob"), make_guest()
    room = make_room(guest, bob)
    race = run_race(room)
    version = Room.objects.get().version
    accounts.merge_guest(guest_key=guest.guest_key, user=ada.user)
    room.refresh_from_db()
    assert room.version > version
    assert room.creator == room.members.get(seat=0).player == game_of(race, ada).player == ada
    win(game_of(race, ada))
    lose(game_of(race, bob))
    assert places(race) == {"ada": 1, "bob": 2}


def test_a_guest_and_their_account_in_one_room_keep_one_seat():
    (ada,), guest = make_players("ada"), make_guest()
    room = make_room(guest, ada, kind="coop")
    game = game_of(deal_coop(room), ada)
    accounts.merge_guest(guest_key=guest.guest_key, user=ada.user)
    assert room.members.get().seat == seat_of(ada, game) == 1
    assert RoomState(room).page_for(ada.key)["game"] == str(game.pk)


def test_a_suspended_racer_is_out_and_off_the_ladder():
    ada, bob = make_players("ada", "bob")
    room = quick_room(ada, bob)
    race = run_race(room)
    accounts.suspend(user=ada.user, until=FOR_GOOD, reason="Cheating")
    assert entrant_of(race, ada).finish == "left"
    assert room.members.get().player == bob
    lose(game_of(race, bob))
    assert [rating.player for rating in ratings.ladder()] == [bob]


def test_a_race_ends_unrated_when_its_last_racer_deletes_their_account():
    ada, bob = make_players("ada", "bob")
    race = run_race(quick_room(ada, bob))
    lose(game_of(race, bob))
    accounts.delete_account(user=ada.user)
    jobs.advance_races()
    assert places(race) == {"bob": 1, "Deleted player": 2}
    assert not ratings.ladder()


def test_deleting_the_only_member_closes_the_room():
    (ada,) = make_players("ada")
    played = deal_coop(make_room(ada, kind="coop"))
    accounts.delete_account(user=ada.user)
    assert Room.objects.get().closed_at
    assert played.entrants.get().game.status == "abandoned"


def test_the_export_has_the_rating_the_rooms_and_the_races():
    ada, bob = make_players("ada", "bob")
    room = quick_room(ada, bob)
    race = run_race(room)
    win(game_of(race, ada), ms=4000)
    lose(game_of(race, bob))
    exported = everything(ada)["together"]
    assert exported["rating"]["wins"] == 1
    assert exported["rooms_joined"] == [room.name]
    assert [(line["place"], line["time_ms"]) for line in exported["rounds"]] == [(1, 4000)]
