"""The room and lobby sockets, on a real server."""

import json
import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from accounts.models import FOR_GOOD, User
from rooms import services
from rooms.models import Member, Round
from rooms.page.consumers import RoomConsumer
from tests.games.support import guest_cookies, playing, winning_cells
from tests.rooms.support import (
    RoomClient,
    been_up_for,
    count_down,
    game_of,
    in_room,
    make_guest,
    make_players,
    make_room,
    quick_room,
    run_race,
)
from tests.support.waiting import wait_until


def test_the_start_comes_to_everyone_and_no_sooner_than_its_time(site):
    ada, bob = make_players("ada", "bob")
    room = make_room(ada, bob)
    with in_room(site, room, ada) as hers, in_room(site, room, bob) as his:
        for page in (hers, his):
            page.send("ready")
        for page in (hers, his):
            page.until(phase="playing")
            assert timezone.now() >= Round.objects.get().starts_at
            assert "countdown" in {message.get("phase") for message in page.heard}


def test_the_play_socket_refuses_a_racer_during_the_countdown(site):
    ada, bob = make_players("ada", "bob")
    race = count_down(make_room(ada, bob))
    game = game_of(race, ada)
    game.started_at += timedelta(hours=1)
    game.save()
    with playing(site, ada) as client:
        assert client.join(game)["code"] == client.watch(game)["code"] == "forbidden"
        assert client.move("open", 0, 0)["code"] == "forbidden"


def test_a_rival_is_told_a_percentage_and_nothing_else(site):
    ada, bob = make_players("ada", "bob")
    race = run_race(make_room(ada, bob, access="open"))
    game = game_of(race, ada)
    with playing(site, ada) as racer, in_room(site, race.room, bob) as rival:
        rival.until(type="progress", percent={"0": 0, "1": 0})
        racer.join(game)
        assert racer.move("hint")["code"] == racer.move("pause")["code"] == "not_allowed"
        opened = len(racer.move("open", *winning_cells(game)[0])["cells"])
        percent = 100 * opened // (race.safe_cells - race.opening_cells)
        told = rival.until(lambda message: message["percent"]["0"], type="progress")
        assert told == {"type": "progress", "round": 1, "percent": {"0": percent, "1": 0}}
        assert str(game.pk) not in json.dumps(rival.heard)


def test_a_lost_broadcast_heals_without_a_reload(site):
    """With no Redis, nothing that this process broadcasts reaches the server."""
    ada, bob = make_players("ada", "bob")
    room = make_room(ada)
    with in_room(site, room, ada) as page:
        page.until_shown("Invite your rivals")
        services.join_room(room_id=room.pk, player=bob)
        page.until_shown("0 of 2 ready")
        services.close_room(room=room)
        page.until(phase="closed")


def test_a_closed_page_goes_away_and_hands_the_room_on_until_it_returns(site):
    ada, bob = make_players("ada", "bob")
    room = make_room(ada, bob)
    been_up_for(hours=1)
    with in_room(site, room, bob) as his:
        with in_room(site, room, ada) as hers:
            hers.until_shown("Host’s tools")
        his.until_shown("Host’s tools")
        with in_room(site, room, ada) as hers:
            hers.until_shown("Host’s tools")


def test_a_seeker_who_leaves_the_page_leaves_the_queue_at_once(site):
    ada, bob = make_players("ada", "bob")
    room = quick_room(ada)
    with in_room(site, room, ada) as page:
        page.until_shown("Looking for a rival")
        page.send("hidden")
    wait_until(lambda: not Member.objects.get().present)
    assert quick_room(bob) != room


def test_a_seeker_whose_link_drops_keeps_their_place_and_the_match_waits(site):
    ada, bob = make_players("ada", "bob")
    room = quick_room(ada)
    with in_room(site, room, ada) as page:
        page.until_shown("Looking for a rival")
        wait_until(lambda: Member.objects.get().in_view)
    wait_until(lambda: not Member.objects.get().in_view)
    assert quick_room(bob) == room
    with in_room(site, room, bob) as his:
        his.until_shown("Waiting for ada")
        with in_room(site, room, ada):
            his.until(phase="countdown")


def test_a_quick_match_starts_only_while_a_tab_of_each_player_is_in_view(site):
    ada, bob = make_players("ada", "bob")
    room = quick_room(ada, bob)
    with in_room(site, room, ada, "?hidden=1") as hidden_tab:
        hidden_tab.until_shown("Your rival is waiting")
        with in_room(site, room, ada):
            hidden_tab.until_shown("Waiting for bob")
        hidden_tab.until_shown("Your rival is waiting")
        with in_room(site, room, bob) as his:
            his.until_shown("Waiting for ada")
            assert not Round.objects.exists()
            hidden_tab.send("visible")
            his.until(phase="countdown")
            his.send("quick", level="easy")
            assert his.until(type="goto")["url"] == room.get_absolute_url()
    assert not Round.objects.get().entrants.exclude(finish="").exists()


@pytest.mark.parametrize(
    ("kind", "fields", "seated", "code"),
    [
        ("ready", {}, False, "forbidden"),
        ("bot", {"pace": "gentle"}, False, "forbidden"),
        ("field", {"level": "hard"}, True, "forbidden"),
        ("field", {"level": ["hard"]}, True, "malformed"),
        ("remove", {"member": "1"}, True, "malformed"),
        ("bot", {"pace": None}, True, "malformed"),
        ("quick", {}, True, "malformed"),
        ("deal", {}, True, "not_allowed"),
        ("open", {}, True, "malformed"),
    ],
)
def test_a_bad_request_gets_an_error_and_the_socket_lives(site, kind, fields, seated, code):
    guest = make_guest()
    room = make_room(make_guest(), *[guest] * seated)
    with in_room(site, room, guest) as page:
        assert page.refusal(kind, **fields)["code"] == code
        page.send("ping", t=7)
        page.until(type="pong", t=7)


def test_a_wrong_code_is_named(site):
    with in_room(site, "ZZZZZZ", guest_cookies()) as page:
        assert page.until(type="error")["message"] == "No room has the code ZZZZZZ."
        assert page.refusal("sit")["code"] == "not_found"


def test_a_player_suspended_unannounced_cannot_take_a_seat(site):
    (ada,) = make_players("ada")
    room = make_room(make_guest())
    with in_room(site, room, ada) as page:
        page.until(type="room")
        User.objects.update(suspended_until=FOR_GOOD)
        assert "suspended" in page.refusal("sit")["message"]
        with pytest.raises(ConnectionClosed):
            page.until(type="never")
    assert room.members.count() == 1


def test_a_viewer_who_reads_nothing_holds_up_no_racer(site):
    ada, bob = make_players("ada", "bob")
    race = run_race(make_room(ada, bob))
    game = game_of(race, ada)
    with playing(site, bob) as idle, playing(site, ada) as racer:
        idle.join(game_of(race, bob))
        idle.move("resign")
        assert idle.watch(game)["role"] == "spectator"
        racer.join(game)
        for step in range(300):  # Far more than the viewer's client will queue unread.
            racer.move("mark", *min(game.board.mines), to=("beacon", "none")[step % 2])
        assert racer.win()["end"]["status"] == "won"
        idle.until(n=racer.n)
        assert idle.view == racer.view


def test_the_lobby_hears_of_a_room_and_of_its_race(site):
    with site.connect("/ws/races/", cookies=guest_cookies()) as socket:
        lobby = RoomClient(socket)
        lobby.until(lambda message: "No room is open" in message["html"], type="lobby")
        room = make_room(make_guest(), make_guest(), access="open", name="Friday club")
        lobby.until(lambda message: "2 of 16 players" in message["html"], type="lobby")
        count_down(room)
        lobby.until(lambda message: "Racing" in message["html"], type="lobby")


def test_the_manual_names_every_action_and_the_fields_of_a_real_room(site):
    manual = (settings.BASE_DIR / "docs" / "protocol.md").read_text()
    assert [name for name in RoomConsumer.accepts if f"`{name}`" not in manual] == []
    ada, bob = make_players("ada", "bob")
    with in_room(site, run_race(make_room(ada, bob)).room, ada) as page:
        for kind in ("room", "progress"):
            example = re.search(rf'^\{{"type": "{kind}".*', manual, re.M)[0]
            assert json.loads(example).keys() == page.until(type=kind).keys()
