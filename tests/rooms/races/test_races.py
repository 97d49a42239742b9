"""Boards, standings, time limits, ratings and bots."""

import random
from datetime import timedelta

import pytest
from django.utils import timezone

from core.refusals import Refusal
from games.dealing import centre
from games.engine import LEVELS, analyse, no_guess_board
from games.engine import Game as Field
from games.engine.log import Playthrough
from games.engine.packing import unpack_log
from games.services import abandon
from rooms import jobs, services
from rooms.models import Entrant, Member, Rating, Room, Round, Uptime
from rooms.page.state import RoomState
from rooms.races import bots, ratings, starting
from tests.games.support import lose, win
from tests.rooms.support import (
    age,
    been_up_for,
    entrant_of,
    game_of,
    make_guest,
    make_players,
    make_room,
    open_cells,
    places,
    quick_room,
    run_race,
)

pytestmark = pytest.mark.django_db

EASY_LIMIT = 180


def is_over(race):
    return Round.objects.get(pk=race.pk).ended_at is not None


def beat(room, winner, loser):
    race = run_race(room)
    win(game_of(race, winner), ms=3000)
    lose(game_of(race, loser))
    return race


def test_every_racer_gets_one_board_one_opening_and_one_start():
    race = run_race(make_room(*make_players("ada", "bob", "cyd")))
    games = [entrant.game for entrant in race.entrants.all()]
    assert len({game.pk for game in games}) == 3
    dealt = {(game.board, tuple(game.entries()), game.started_at, game.style) for game in games}
    assert dealt == {(games[0].board, tuple(games[0].entries()), race.starts_at, "no-guess")}
    assert Playthrough(games[0].board, games[0].entries()).field.opened == race.opening_cells


def test_times_rank_first_then_cells_then_having_stayed():
    ada, bob, cyd, dee, eve = players = make_players("ada", "bob", "cyd", "dee", "eve")
    room = make_room(*players)
    race = run_race(room)
    open_cells(game_of(race, eve), 2)
    services.leave_room(room_id=room.pk, by=eve)
    lose(game_of(race, ada))
    open_cells(game_of(race, bob), 2)
    lose(game_of(race, bob))
    win(game_of(race, cyd), ms=5001)
    assert not is_over(race)
    win(game_of(race, dee), ms=5000)
    assert places(race) == {"dee": 1, "cyd": 2, "bob": 3, "eve": 4, "ada": 5}


def test_equal_results_share_a_place_and_score_nothing_off_each_other():
    ada, bob, cyd = make_players("ada", "bob", "cyd")
    race = run_race(make_room(ada, bob, cyd))
    open_cells(game_of(race, cyd), 1)
    for player in (ada, bob, cyd):
        lose(game_of(race, player))
    assert list(race.entrants.values_list("place", "points")) == [(2, 0), (2, 0), (1, 2)]


def test_the_rooms_score_adds_up_over_rematches():
    ada, bob = make_players("ada", "bob")
    room = make_room(ada, bob)
    for pair in ((ada, bob), (bob, ada), (ada, bob)):
        beat(room, *pair)
    assert {row.name: row.score for row in RoomState(room).rows} == {"ada": 2, "bob": 1}


def test_the_time_limit_ends_a_race_and_the_most_cells_win():
    ada, bob = make_players("ada", "bob")
    race = run_race(make_room(ada, bob))
    open_cells(game_of(race, bob), 2)
    jobs.advance_races()
    assert not is_over(race)
    age(race, EASY_LIMIT)
    jobs.advance_races()
    assert places(race) == {"bob": 1, "ada": 2}
    assert set(race.entrants.values_list("finish", "time_ms")) == {("time", EASY_LIMIT * 1000)}


def test_a_clear_after_the_deadline_counts_only_up_to_the_deadline():
    ada, bob = make_players("ada", "bob")
    race = age(run_race(make_room(ada, bob)), 1000)
    win(game_of(race, ada), ms=400_000)
    entrant = entrant_of(race, ada)
    assert entrant.finish == "time"
    assert race.opening_cells < entrant.opened < race.safe_cells


def test_the_first_clear_leaves_the_others_thirty_seconds_on_easy():
    ada, bob = make_players("ada", "bob")
    race = run_race(make_room(ada, bob))
    win(game_of(race, ada), ms=2000)
    age(race, 31)
    jobs.advance_races()
    assert entrant_of(race, bob).time_ms == 32_000
    assert is_over(race)


def test_racers_who_vanish_forfeit_after_a_minute():
    race = age(run_race(make_room(*make_players("ada", "bob"))), 40)
    been_up_for(hours=1)
    jobs.notice_absences()
    assert not is_over(race)
    age(race, 30)
    jobs.notice_absences()
    assert set(race.entrants.values_list("finish", flat=True)) == {"left"}
    assert is_over(race)


def test_an_outage_is_nobodys_absence():
    race = age(run_race(make_room(*make_players("ada", "bob"))), 100)
    long_ago = timezone.now() - timedelta(seconds=100)
    Member.objects.update(seen_at=long_ago)
    been_up_for(hours=1)
    Uptime.objects.update(checked_at=long_ago)
    jobs.notice_absences()
    assert not race.entrants.exclude(finish="").exists()
    assert not Member.objects.filter(present=False).exists()


def test_a_race_starts_once_the_only_unready_player_is_away():
    ada, bob, cyd = make_players("ada", "bob", "cyd")
    room = make_room(ada, bob, cyd)
    room.members.exclude(player=cyd).update(ready=True)
    room.members.filter(player=cyd).update(seen_at=timezone.now() - timedelta(seconds=20))
    been_up_for(hours=1)
    jobs.notice_absences()
    assert places(room.running_round()).keys() == {"ada", "bob"}


def test_dead_rooms_are_closed_then_deleted_and_history_stays():
    ada, bob = make_players("ada", "bob")
    dead, alive = make_room(ada, bob), make_room(ada)
    race = beat(dead, ada, bob)
    dead.members.update(seen_at=timezone.now() - timedelta(minutes=31))
    been_up_for(hours=1)
    jobs.clean_up()
    assert list(Room.objects.filter(closed_at=None)) == [alive]
    Room.objects.filter(pk=dead.pk).update(closed_at=timezone.now() - timedelta(days=8))
    jobs.clean_up()
    assert list(Room.objects.all()) == [alive]
    assert places(race) == {"ada": 1, "bob": 2}


def test_a_quick_match_is_rated_exactly_once():
    ada, bob = make_players("ada", "bob")
    room = quick_room(ada, bob)
    race = beat(room, ada, bob)
    age(race, 1000)
    abandon(game_id=game_of(race, bob).pk)
    jobs.advance_race(room_id=room.pk)
    services.close_room(room=room)
    # The Bradley-Terry update: 40 × (25/3)² / √(2(25/3)² + 2(25/6)²) / 2 = 105.
    table = [
        (rating.player, rating.points, rating.races, rating.wins) for rating in ratings.ladder()
    ]
    assert table == [(ada, 1605, 1, 1), (bob, 1395, 1, 0)]
    assert entrant_of(race, bob).rating_change == -105


def test_a_tie_rewards_no_one_below_it():
    """OpenSkill's PlackettLuce gives third place what the two winners get."""
    race = run_race(make_room(*make_players("ada", "bob", "cyd", "dee")))
    entrants = list(race.entrants.all())
    for entrant, place in zip(entrants, (1, 1, 3, 4), strict=True):
        Rating.objects.create(player=entrant.player)
        entrant.place = place
    ratings.rate(entrants)
    first, tied, third, last = (entrant.rating_change for entrant in entrants)
    assert first == tied > 0 > third > last


def test_guests_rooms_and_bots_are_unrated():
    ada, bob = make_players("ada", "bob")
    guest = make_guest()
    beat(quick_room(ada, guest), ada, guest)
    beat(make_room(ada, bob, access="open"), ada, bob)
    race = starting.race_bot(room_id=quick_room(ada).pk, by=ada, pace="gentle")
    win(game_of(race, ada), ms=3000)
    assert Round.objects.exclude(ended_at=None).count() == 3
    assert not Rating.objects.exists()


def test_one_pair_is_rated_ten_times_a_day():
    ada, bob, cyd = make_players("ada", "bob", "cyd")
    room = quick_room(ada, bob)
    assert [beat(room, ada, bob).rated for _ in range(11)] == [True] * 10 + [False]
    assert run_race(quick_room(ada, cyd)).rated


@pytest.mark.parametrize("level", LEVELS.values(), ids=LEVELS)
def test_a_bot_opens_only_proven_cells_at_its_pace(level):
    rng, first = random.Random(3), centre(level.width, level.height)
    board = no_guess_board(level.width, level.height, level.mines, first=first, rng=rng)
    plan, field = bots.plan_game(board, first, "brisk", rng), Field(board)
    field.open(*first)
    for entry in plan:
        assert (entry.x, entry.y) in analyse(field.view(), level.mines).safe
        field.open(entry.x, entry.y)
    assert field.status == "won"
    assert board.three_bv / plan[-1].at * 1000 == pytest.approx(1.4, rel=0.01)


def test_a_bots_log_follows_the_clock_however_seldom_it_is_looked_after():
    (ada,) = make_players("ada")
    race = starting.race_bot(room_id=make_room(ada).pk, by=ada, pace="gentle")
    bot = race.entrants.get(player=None)
    plan = unpack_log(bot.bot_plan)
    jobs.advance_races()
    assert len(bot.game.entries()) == 1
    age(race, 3 + plan[1].at / 1000)
    jobs.advance_races()
    played = bot.game.entries()[1:]
    assert played == plan[: len(played)]
    assert 2 <= len(played) < len(plan)
    age(race, 1000)
    jobs.advance_races()
    assert Entrant.objects.get(pk=bot.pk).game.entries()[1:] == plan
    assert places(race) == {"Gentle bot": 1, "ada": 2}


def test_nobody_waits_for_a_bot():
    (ada,) = make_players("ada")
    race = age(starting.race_bot(room_id=make_room(ada).pk, by=ada, pace="gentle"), 5)
    win(game_of(race, ada), ms=1500)
    assert places(race) == {"ada": 1, "Gentle bot": 2}


def test_a_bot_races_only_a_lone_player():
    ada, bob = make_players("ada", "bob")
    with pytest.raises(Refusal, match="only a lone player"):
        starting.race_bot(room_id=make_room(ada, bob).pk, by=ada, pace="gentle")


def test_with_no_open_room_each_job_asks_once(db, django_assert_num_queries):
    jobs.notice_absences()
    Uptime.objects.update(since=timezone.now() - timedelta(hours=1))
    with django_assert_num_queries(5):  # Two of them keep the uptime.
        jobs.advance_races()
        jobs.notice_absences()
        jobs.mark_racers()
