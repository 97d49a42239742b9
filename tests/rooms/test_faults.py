"""Rooms across workers, restarts and simultaneous requests."""

import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection

from games.engine.log import Entry, Kind
from games.engine.packing import unpack_log
from games.services import finish
from rooms import jobs, services
from rooms.models import Entrant, Rating, Room, Round
from rooms.races import starting
from tests.games.support import playing, winning_cells
from tests.rooms.support import (
    EASY,
    age,
    count_down,
    game_of,
    in_room,
    make_guest,
    make_players,
    make_room,
    open_cells,
    places,
    quick_room,
    run_race,
)
from tests.support.waiting import wait_until


def at_once(*calls):
    def run(call):
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


@pytest.mark.either_database
def test_a_race_and_a_coop_game_span_two_workers(make_site, redis_server):
    here, there = make_site(redis=redis_server), make_site(redis=redis_server)
    ada, bob = make_players("ada", "bob")
    with playing(here, ada) as her_board, playing(there, bob) as his_board:
        room = make_room(ada)
        with in_room(here, room, ada) as hers, in_room(there, room, bob) as his:
            his.send("sit")
            hers.until_shown("0 of 2 ready")
            hers.send("ready")
            his.send("ready")
            her_board.join(hers.until(phase="playing")["game"])
            his_board.join(his.until(phase="playing")["game"])
            assert her_board.view == his_board.view
            her_board.move("open", *winning_cells(her_board.stored)[0])
            his.until(lambda message: message["percent"]["0"] > 0, type="progress")
            assert (
                his_board.move("open", *min(his_board.stored.board.mines))["end"]["mines"] is None
            )
            his_board.watch(her_board.game)
            her_board.win()
            his_board.until(n=her_board.n)
            assert his_board.view == her_board.view
            his.until_shown("ada wins")

        room = make_room(ada, bob, kind="coop")
        with in_room(here, room, ada) as hers, in_room(there, room, bob) as his:
            his.send("deal")
            game = hers.until(phase="playing")["game"]
            for board in (her_board, his_board):
                board.join(game)
            his_board.move("open", *winning_cells(his_board.stored)[0])
            her_board.until(n=his_board.n)  # So the workers have met: no cursor is sent twice.
            her_board.send("cursor", x=2, y=3)
            his_board.until(type="cursor", seat=0, x=2, y=3)
            her_board.win()
            his_board.until(n=her_board.n)
            assert his_board.view == her_board.view
            his.until_shown("Cleared together!")
    assert all(share.opened for share in room.rounds.get().entrants.all())


@pytest.mark.either_database
def test_a_race_goes_on_while_redis_is_dead(make_site, redis_server):
    here, there = make_site(redis=redis_server), make_site(redis=redis_server)
    ada, bob = make_players("ada", "bob")
    race = run_race(make_room(ada, bob))
    with playing(here, ada) as board, in_room(there, race.room, bob) as his:
        board.join(game_of(race, ada))
        his.until(type="progress")
        redis_server.stop(signal.SIGKILL)
        board.move("open", *winning_cells(board.stored)[0])
        his.until(lambda message: message["percent"]["0"] > 0, type="progress")
        board.win()
        his.until_shown("Somebody is home")


@pytest.mark.either_database
def test_races_come_through_a_killed_server(make_site):
    """One outlasts its limit while the server is down, one has a bot, and one is counting down."""
    site = make_site()
    ada, bob, cyd, dee, eve = make_players("ada", "bob", "cyd", "dee", "eve")
    expiring = run_race(quick_room(ada, bob))
    open_cells(game_of(expiring, bob), 2)
    with_bot = starting.race_bot(room_id=make_room(cyd).pk, by=cyd, pace="gentle")
    bot = with_bot.entrants.get(player=None)
    plan = unpack_log(bot.bot_plan)
    age(with_bot, 3 + plan[0].at / 1000)
    wait_until(lambda: len(bot.game.entries()) > 1)
    counting = count_down(make_room(dee, eve))

    site.kill()
    age(expiring, 600)
    age(with_bot, plan[-1].at / 1000)
    site.start()

    with in_room(site, counting.room, dee) as page, playing(site, dee) as board:
        assert board.join(page.until(phase="playing")["game"])["status"] == "playing"
    with in_room(site, expiring.room, ada) as page:
        page.until_shown("bob wins")
    assert [rating.races for rating in Rating.objects.all()] == [1, 1]
    wait_until(lambda: Entrant.objects.get(pk=bot.pk).finish == "cleared")
    assert Entrant.objects.get(pk=bot.pk).game.entries()[1:] == plan


@pytest.mark.postgres
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["stopped", "killed"])
def test_a_race_is_rated_once_though_postgresql_restarts_in_it(site, database_server, how):
    ada, bob = make_players("ada", "bob")
    race = run_race(quick_room(ada, bob))
    hers, his = game_of(race, ada), game_of(race, bob)
    with playing(site, ada) as board, in_room(site, race.room, bob) as page:
        board.join(hers)
        page.until(type="progress")
        board.move("open", *winning_cells(hers)[0])
        shown, seen = board.view, len(site.log)
        with connection.cursor() as cursor:
            cursor.execute("CHECKPOINT")  # The tests' server does not wait for its disk.
        database_server.stop(how)
        try:
            wait_until(lambda: "database is away" in site.log[seen:])
        finally:
            database_server.start()
            connection.close()
        wait_until(lambda: board.join(hers)["type"] == "snapshot")
        assert board.view == shown
        board.win()
        with playing(site, bob) as his_board:
            his_board.join(his)
            his_board.move("open", *min(his.board.mines))
        page.until_shown("ada wins")
    assert places(race) == {"ada": 1, "bob": 2}
    assert list(Rating.objects.order_by("-mu").values_list("races", "wins")) == [(1, 1), (1, 0)]


@pytest.mark.postgres
def test_endings_that_collide_rate_a_race_once(transactional_db):
    ada, bob = make_players("ada", "bob")
    room = quick_room(ada, bob)
    for played in range(1, 6):
        race = age(run_race(room), 200)
        games = game_of(race, ada), game_of(race, bob)
        fatal = [Entry(Kind.OPEN, *min(games[0].board.mines), 1000)]
        moves = [partial(finish, game_id=game.pk, number=2, entries=fatal) for game in games]
        at_once(*moves, jobs.advance_races, jobs.advance_races)
        assert None not in places(race).values()
        assert [rating.races for rating in Rating.objects.all()] == [played, played]


@pytest.mark.postgres
def test_workers_that_see_everyone_ready_start_one_race(transactional_db):
    room = quick_room(make_guest(), make_guest())
    room.members.update(in_view=True)
    at_once(*[lambda: starting.start_race_if_ready(room_id=room.pk)] * 3)
    assert Round.objects.get().entrants.count() == 2


@pytest.mark.postgres
def test_seekers_who_arrive_together_are_all_paired(transactional_db):
    guests = [make_guest() for _ in range(4)]
    at_once(*[lambda guest=guest: quick_room(guest) for guest in guests])
    assert [room.members.count() for room in Room.objects.all()] == [2, 2]


@pytest.mark.postgres
@pytest.mark.parametrize("somebody_waits", [True, False])
def test_one_players_searches_sent_together_lead_to_one_room(transactional_db, somebody_waits):
    ada, bob = make_players("ada", "bob")
    if somebody_waits:
        quick_room(bob)
    assert set(at_once(*[lambda: quick_room(ada)] * 4)) == {Room.objects.get()}


@pytest.mark.postgres
def test_requests_for_a_room_sent_together_make_one(transactional_db):
    fields = {"kind": "race", "access": "open", "field": services.Field.of(EASY)}
    create = partial(services.create_room_once, player=make_guest(), **fields)
    assert set(at_once(*[create] * 4)) == {Room.objects.get()}
