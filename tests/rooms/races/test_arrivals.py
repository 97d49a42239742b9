"""A quick match needs both of its players: repeats, absences, and the notice on other pages."""

from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db.models import F
from django.template.loader import render_to_string
from django.utils import timezone

from accounts.services import delete_account
from core.refusals import Refusal
from games.engine import LEVELS
from games.models import Game, Standing
from rooms import jobs, services
from rooms.members import presence
from rooms.members.quick_match import quick_match
from rooms.models import Rating, Room, Round
from rooms.page.state import RoomState
from rooms.races import results, starting
from tests.games.support import lose, playing, win
from tests.rooms.support import (
    EASY,
    been_up_for,
    count_down,
    game_of,
    look_at,
    make_players,
    make_room,
    open_cells,
    places,
    quick_room,
    run_race,
    shown_to,
    words,
)
from tests.support.waiting import wait_until

pytestmark = pytest.mark.django_db


@pytest.fixture
def pair():
    been_up_for(hours=1)
    return make_players("ada", "bob")


def ratings():
    return list(Rating.objects.order_by("player").values_list("mu", "races"))


def close_page(room, player):
    presence.depart(room_id=room.pk, member_id=room.members.get(player=player).pk, dropped=False)


def wait_in_vain(room):
    Room.objects.filter(pk=room.pk).update(matched_at=F("matched_at") - timedelta(seconds=16))
    jobs.notice_absences()


def fall_silent(room, player):
    room.members.filter(player=player).update(seen_at=timezone.now() - timedelta(seconds=13))
    jobs.notice_absences()


def test_asking_again_leads_to_the_same_match_until_the_player_is_out_of_it(pair):
    ada, bob = pair
    room = quick_room(ada, bob)
    assert quick_room(bob) == quick_room(ada) == room
    race = run_race(room)
    assert quick_room(bob) == quick_match(player=bob, level=LEVELS["hard"]) == room
    assert Room.objects.count() == 1
    lose(game_of(race, bob))
    assert quick_room(bob).seeking


def test_a_search_at_another_level_ends_the_first(pair):
    ada, _ = pair
    quick_room(ada)
    hard = quick_match(player=ada, level=LEVELS["hard"])
    assert list(Room.objects.filter(closed_at=None)) == [hard]


def test_a_rematch_waits_for_a_player_who_left_the_page_and_is_then_called_off(pair):
    ada, bob = pair
    room = quick_room(ada, bob)
    race = run_race(room)
    win(game_of(race, ada), ms=3000)
    lose(game_of(race, bob))
    earned = ratings()
    services.set_ready(room_id=room.pk, by=ada, ready=True)
    close_page(room, ada)
    services.set_ready(room_id=room.pk, by=bob, ready=True)
    jobs.notice_absences()
    with pytest.raises(Refusal):
        starting.start_race_early(room_id=room.pk, by=bob)
    assert "Waiting for ada" in shown_to(room, bob)
    wait_in_vain(room)
    assert "Rematch called off Your rival was not there" in shown_to(room, bob)
    assert "New rival" in shown_to(room, bob)
    assert "Rematch called off You were not there" in shown_to(room, ada)
    assert look_at(room, ada) is None
    assert (Round.objects.count(), ratings()) == (1, earned)
    assert count_down(room).rated
    assert "called off" not in shown_to(room, bob)


@pytest.mark.parametrize("how", ["never comes", "leaves", "wants another", "deletes the account"])
def test_a_player_whose_rival_does_not_arrive_is_told_and_can_search_again(pair, how):
    ada, bob = pair
    room = quick_room(ada, bob)
    assert look_at(room, ada) is None
    if how == "leaves":
        services.leave_room(room_id=room.pk, by=bob)
    elif how == "wants another":
        assert quick_match(player=bob, level=EASY, leaving=room.pk) != room
    elif how == "deletes the account":
        delete_account(user=bob.user)
    wait_in_vain(room)
    assert "Called off Your rival was not there" in shown_to(room, ada)
    assert "Find a rival" in shown_to(room, ada)
    assert quick_room(ada) != room
    assert not Round.objects.exists()


def test_trying_the_same_rival_again_waits_for_them(pair):
    ada, bob = pair
    room = quick_room(ada, bob)
    wait_in_vain(room)
    services.set_ready(room_id=room.pk, by=ada, ready=True)
    assert "A rival is here" in shown_to(room, ada)
    assert "Try this rival again" in shown_to(room, bob)


def test_a_race_that_a_player_never_came_to_is_called_off_even_once_it_is_won(pair, client):
    ada, bob = pair
    race = run_race(quick_room(ada, bob))
    won = win(game_of(race, ada), ms=3000)
    fall_silent(race.room, bob)
    results.follow_ruling(game=won)
    assert (places(race), ratings()) == ({"ada": None, "bob": None}, [(25, 0)] * 2)
    assert not Game.objects.filter(status="playing").exists()
    assert "Called off Your rival was not there" in shown_to(race.room, ada)
    assert "was called off" in client.get(f"/games/{won.pk}/result/").text
    assert count_down(race.room).number == 1


def test_a_racer_who_moved_cannot_escape_a_loss_by_going(pair):
    ada, bob = pair
    race = run_race(quick_room(ada, bob))
    open_cells(game_of(race, bob), 1)
    fall_silent(race.room, bob)
    assert race.room.running_round() == race


@pytest.mark.django_db(transaction=True)
def test_a_racer_who_only_looked_cannot_escape_a_loss_by_going(site):
    ada, bob = make_players("ada", "bob")
    race = run_race(quick_room(ada, bob))
    game = game_of(race, bob)
    with playing(site, bob, heartbeat=False) as glance:
        glance.join(game.pk)
    wait_until(Game.objects.filter(pk=game.pk, seen_at__gt=F("started_at")).exists)
    been_up_for(seconds=20)
    fall_silent(race.room, bob)
    assert race.room.running_round() == race


def test_leaving_calls_a_match_off_in_its_countdown_and_loses_it_afterwards(pair):
    ada, bob = pair
    services.leave_room(room_id=count_down(quick_room(ada, bob)).room_id, by=bob)
    assert Round.objects.get().called_off
    assert ratings() == [(25, 0)] * 2
    race = run_race(quick_room(ada, bob))
    services.leave_room(room_id=race.room_id, by=bob)
    win(game_of(race, ada), ms=3000)
    assert places(race) == {"ada": 1, "bob": 2}


def test_a_bots_race_is_never_called_off(pair):
    ada, _ = pair
    room = quick_room(ada)
    race = starting.race_bot(room_id=room.pk, by=ada, pace="gentle")
    fall_silent(room, ada)
    assert room.running_round() == race


def test_a_seeker_who_was_passed_over_while_away_is_to_ask_again(pair):
    ada, bob = pair
    room = quick_room(ada)
    fall_silent(room, ada)
    his = quick_room(bob)
    assert "Looking for a rival" in shown_to(room, ada)
    assert "data-resume" in RoomState(room).page_for(ada.key)["parts"]["panel"]
    assert quick_match(player=ada, level=EASY, leaving=room.pk) == his


def test_a_hold_makes_the_whole_page_say_unrated(pair):
    ada, bob = pair
    race = run_race(quick_room(ada, bob))
    won = win(game_of(race, ada), ms=3000)
    lose(game_of(race, bob))
    assert "Quick match Rated" in shown_to(race.room, bob)
    won.standing = Standing.HELD
    results.follow_ruling(game=won)
    assert "Quick match Unrated" in shown_to(race.room, bob)
    assert "The winning game is held for review" in shown_to(race.room, bob)


def notice_on(client, path):
    return client.get(path).text.rpartition("</main>")[2].partition("<footer")[0]


def test_other_pages_lead_a_racer_back_until_they_are_out(pair, client):
    ada, bob = pair
    client.force_login(ada.user)
    room = quick_room(ada, bob)
    assert words(notice_on(client, "/daily/")) == "Your rival is waiting. Go to the race"
    race = run_race(room)
    for path in ("/", "/no-such-page/", make_room(bob).get_absolute_url()):
        assert words(notice_on(client, path)) == "Your race is under way. Back to the race"
    assert f'href="{room.get_absolute_url()}"' in notice_on(client, "/")
    assert words(notice_on(client, room.get_absolute_url())) == ""

    poll = f"/races/under-way/?shown={room.code}-begun"
    assert client.get(poll).status_code == 204
    lose(game_of(race, ada))
    assert (client.get(poll).status_code, words(client.get(poll).text)) == (200, "")
    assert words(notice_on(client, "/")) == ""


def test_a_page_opened_after_pressing_ready_hears_of_the_race(pair, client):
    ada, _ = pair
    room = make_room(*pair)
    client.force_login(ada.user)
    assert "every 3s" not in client.get("/guide/").text
    services.set_ready(room_id=room.pk, by=ada, ready=True)
    page = client.get("/guide/").text
    assert "every 3s" in page
    assert room.get_absolute_url() not in page
    asked = f"/races/under-way/?shown={room.code}-ready"
    assert asked in page
    assert client.get(asked).status_code == 204
    count_down(room)
    assert "Your race is under way" in client.get(asked).text


def test_the_notice_outlives_the_cache(pair, client):
    client.force_login(pair[0].user)
    run_race(make_room(*pair))
    cache.clear()
    jobs.mark_racers()
    assert "under way" in notice_on(client, "/")


def test_the_notice_costs_no_query_outside_a_race(pair, client, django_assert_num_queries):
    client.force_login(pair[0].user)
    lose(game_of(run_race(make_room(*pair)), pair[0]))
    notice_on(client, "/")
    request = client.get("/").wsgi_request
    with django_assert_num_queries(0):
        render_to_string("rooms/_race_under_way.html", request=request)
