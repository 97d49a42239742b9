"""Joining, hosting, readiness and leaving."""

import pytest
from django.core.exceptions import ValidationError

from core.refusals import Refusal
from games.engine import LEVELS
from games.models import Game
from rooms import services
from rooms.members import seating
from rooms.members.quick_match import quick_match
from rooms.races import starting
from rooms.services import Field
from tests.rooms.support import (
    EASY,
    count_down,
    entrant_of,
    look_at,
    make_guest,
    make_players,
    make_room,
    places,
    quick_room,
    run_race,
    shown_to,
)

pytestmark = pytest.mark.django_db


def host(room):
    return seating.host_of(room, seating.seated(room)).player


def ready(room, *players):
    for player in players:
        services.set_ready(room_id=room.pk, by=player, ready=True)
    return starting.start_race_if_ready(room_id=room.pk)


@pytest.mark.parametrize(("kind", "capacity"), [("race", 16), ("coop", 8)])
def test_a_full_room_refuses_a_newcomer_until_someone_is_away(kind, capacity):
    guests = [make_guest() for _ in range(capacity)]
    room, late = make_room(*guests, kind=kind), make_guest()
    with pytest.raises(Refusal, match=f"it takes {capacity} players"):
        services.join_room(room_id=room.pk, player=late)
    room.members.filter(player=guests[3]).update(present=False)
    assert services.join_room(room_id=room.pk, player=late).seat == 3


def test_joining_twice_takes_one_seat():
    ada, bob = make_players("ada", "bob")
    assert make_room(ada, bob, bob, ada).members.count() == 2


def test_the_host_is_the_earliest_who_is_here():
    ada, bob, cyd = make_players("ada", "bob", "cyd")
    room = make_room(ada, bob, cyd)
    assert host(room) == ada
    room.members.filter(player=ada).update(present=False)
    assert host(room) == bob
    services.leave_room(room_id=room.pk, by=bob)
    assert host(room) == cyd


def test_a_race_waits_for_two_and_for_everyone_present():
    ada, bob, cyd = make_players("ada", "bob", "cyd")
    assert ready(make_room(ada), ada) is None
    room = make_room(ada, bob, cyd)
    assert ready(room, ada, bob) is None
    room.members.filter(player=cyd).update(present=False)
    assert places(ready(room)).keys() == {"ada", "bob"}
    assert not room.members.filter(ready=True).exists()


def test_only_the_host_or_a_majority_starts_early():
    ada, bob, cyd, dee = players = make_players("ada", "bob", "cyd", "dee")
    room = make_room(*players)
    ready(room, bob, cyd)
    for player in (ada, bob):
        with pytest.raises(Refusal, match="To start early"):
            starting.start_race_early(room_id=room.pk, by=player)
    ready(room, dee)
    assert places(starting.start_race_early(room_id=room.pk, by=bob)).keys() == {
        "bob",
        "cyd",
        "dee",
    }
    room = make_room(*players)
    ready(room, ada, bob)
    assert starting.start_race_early(room_id=room.pk, by=ada)


def test_ready_start_and_leave_may_each_be_sent_twice():
    ada, bob, cyd = players = make_players("ada", "bob", "cyd")
    room = make_room(*players)
    ready(room, ada, ada, bob, bob)
    for _ in range(2):
        starting.start_race_early(room_id=room.pk, by=ada)
    ready(room, bob)  # The second of two, which must not enter him for the next race.
    for _ in range(2):
        services.leave_room(room_id=room.pk, by=cyd)
    assert places(room.rounds.get()).keys() == {"ada", "bob"}
    assert list(room.members.values_list("ready", flat=True)) == [False, False]


def test_changing_the_level_takes_back_everyones_readiness():
    ada, bob = make_players("ada", "bob")
    room, hard = make_room(ada, bob), Field.of(LEVELS["hard"])
    ready(room, bob)
    with pytest.raises(Refusal, match="Only the host"):
        services.choose_field(room_id=room.pk, by=bob, field=hard)
    with pytest.raises(Refusal, match="no-guess Easy, Medium or Hard"):
        services.choose_field(room_id=room.pk, by=ada, field=hard._replace(style="classic"))
    services.choose_field(room_id=room.pk, by=ada, field=hard)
    assert ready(room, ada) is None
    services.choose_field(room_id=room.pk, by=ada, field=hard)  # A repeat changes nothing.
    assert entrant_of(ready(room, bob), ada).game.mines == 99


def test_a_removed_player_stays_out_and_nobody_is_removed_mid_race():
    ada, bob, cyd = make_players("ada", "bob", "cyd")
    room = make_room(ada, bob, cyd)
    for _ in range(2):
        services.remove_member(room_id=room.pk, by=ada, member_id=room.members.get(player=bob).pk)
    assert "The host has removed you from this room Back to the lobby" in shown_to(room, bob)
    assert "Join the race" in shown_to(room, make_guest())
    services.leave_room(room_id=room.pk, by=bob)
    with pytest.raises(Refusal, match="removed you"):
        services.join_room(room_id=room.pk, player=bob)
    run_race(room)
    with pytest.raises(Refusal, match="during a race"):
        services.remove_member(room_id=room.pk, by=ada, member_id=room.members.get(player=cyd).pk)


def test_a_race_goes_on_without_its_host_and_the_last_to_leave_closes_the_room():
    ada, bob = make_players("ada", "bob")
    room = make_room(ada, bob)
    race = run_race(room)
    services.leave_room(room_id=room.pk, by=ada)
    assert [entrant_of(race, player).finish for player in (ada, bob)] == ["left", ""]
    services.leave_room(room_id=room.pk, by=bob)
    room.refresh_from_db()
    assert room.closed_at
    assert places(race) == {"ada": 1, "bob": 1}
    with pytest.raises(Refusal, match="has closed"):
        services.join_room(room_id=room.pk, player=ada)


def test_a_newcomer_never_takes_the_seat_of_a_racer_who_left():
    ada, bob, cyd = make_players("ada", "bob", "cyd")
    room = make_room(ada, bob)
    run_race(room)
    services.leave_room(room_id=room.pk, by=ada)
    assert services.join_room(room_id=room.pk, player=cyd).seat == 2
    assert services.join_room(room_id=room.pk, player=ada).seat == 0


def test_quick_match_pairs_by_level_and_admits_nobody_else():
    ada, bob, cyd = make_players("ada", "bob", "cyd")
    room = quick_room(ada)
    assert quick_room(ada) == room
    assert quick_match(player=cyd, level=LEVELS["hard"]) != room
    with pytest.raises(Refusal, match="cannot be joined"):
        services.join_room(room_id=room.pk, player=bob)
    assert quick_room(bob) == room
    assert look_at(room, ada, bob).level == EASY.key
    assert quick_room(cyd) != room


def test_nobody_is_matched_with_a_seeker_who_has_gone():
    ada, bob = make_players("ada", "bob")
    room = quick_room(ada)
    room.members.update(present=False)
    own = quick_room(bob)
    assert own != room
    assert own.seeking


def test_closing_a_room_ends_its_race_unrated_even_in_the_countdown():
    room = quick_room(*make_players("ada", "bob"))
    race = count_down(room)
    assert services.close_room(room=room)
    assert not services.close_room(room=room)
    race.refresh_from_db()
    assert race.ended_at
    assert not race.entrants.exclude(rating=None).exists()
    assert not Game.objects.filter(status="playing").exists()


def test_a_new_name_is_tidied_or_refused():
    room = make_room(make_guest())
    services.rename_room(room=room, name="\ufeff  Friday \r\n club ")
    with pytest.raises(ValidationError, match="at most 40"):
        services.rename_room(room=room, name="x" * 41)
    room.refresh_from_db()
    assert room.name == "Friday club"
