"""Rooms for tests: arranged through the services, or joined over a real socket."""

import json
import re
import uuid
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import F
from django.utils import timezone
from django.utils.html import strip_tags

from accounts.models import Player
from accounts.visitors import GUEST_COOKIE, Visitor, sign_guest_key
from games.engine import LEVELS, Board
from games.engine.log import Entry, Kind
from games.models import Game, Move
from rooms import coop, services
from rooms.members import presence
from rooms.members.quick_match import quick_match
from rooms.models import Entrant, Round, Uptime
from rooms.page.state import RoomState
from rooms.races import starting
from rooms.services import Field
from tests.games.support import level_board, make_player, winning_cells
from tests.support.sites import session_cookies

EASY = LEVELS["easy"]


def make_players(*names):
    return [make_player(name) for name in names]


def make_guest():
    return Player.objects.create(guest_key=uuid.uuid4().hex)


def cookies_of(player):
    if player.user:
        return session_cookies(player.user)
    return {GUEST_COOKIE: sign_guest_key(player.guest_key)}


def make_room(host, *others, kind="race", access="private", field=None, name=""):
    field = field or Field.of(EASY)
    room = services.create_room(player=host, kind=kind, access=access, field=field, name=name)
    for player in others:
        services.join_room(room_id=room.pk, player=player)
    return room


def quick_room(*players):
    return [quick_match(player=player, level=EASY) for player in players][-1]


def look_at(room, *players):
    """Have the room's page in view for these players, as their sockets would."""
    for player in players:
        visitor = Visitor(player.user_id, player.guest_key)
        presence.arrive(room_id=room.pk, visitor=visitor, in_view=True)
    return starting.start_race_if_ready(room_id=room.pk)


def shown_to(room, player):
    """Return the words on the room's page."""
    room.refresh_from_db()
    return words("".join(RoomState(room).page_for(player.key)["parts"].values()))


def count_down(room):
    for member in room.members.exclude(seat=None):
        services.set_ready(room_id=room.pk, by=member.player, ready=True)
    return starting.start_race_if_ready(room_id=room.pk)


def age(played, seconds):
    """Move a round into the past, as if that much time had gone by."""
    shift = timedelta(seconds=seconds)
    Round.objects.filter(pk=played.pk).update(
        starts_at=F("starts_at") - shift, deadline=F("deadline") - shift
    )
    Game.objects.filter(entrants__round=played).update(
        started_at=F("started_at") - shift, seen_at=F("seen_at") - shift
    )
    played.refresh_from_db()
    return played


def run_race(room):
    """Return a race whose countdown is over."""
    return age(count_down(room), 6)


def deal_coop(room, drawing=None):
    board = Board.from_text(drawing) if drawing else level_board(room.level)
    return coop.start_coop(room_id=room.pk, by=room.creator, board=board, style=room.style)


def entrant_of(played, player):
    return Entrant.objects.get(round=played, player=player)


def game_of(played, player):
    return entrant_of(played, player).game


def open_cells(game, count, *, ms=1000):
    """Store that many safe opens, short of a win."""
    cells, stored = winning_cells(game), len(game.entries())
    assert count < len(cells)
    for number, cell in enumerate(cells[:count], stored + 1):
        Move.objects.create(game=game, number=number, **Entry(Kind.OPEN, *cell, ms)._asdict())


def places(played):
    return {entrant.name: entrant.place for entrant in Entrant.objects.filter(round=played)}


def been_up_for(**time):
    now = timezone.now()
    Uptime.objects.update_or_create(
        pk=1, defaults={"since": now - timedelta(**time), "checked_at": now}
    )


def words(html):
    return " ".join(strip_tags(re.sub(r"<script.*?</script>", "", html, flags=re.S)).split())


class RoomClient:
    """Speaks the room protocol, pinging while it waits as a page would."""

    def __init__(self, socket):
        self.socket = socket
        self.heard = []

    def send(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def until(self, test=lambda message: True, **wanted):
        """Read up to the first message with these fields. An unasked-for error fails the test."""
        for _ in range(30):
            try:
                while True:
                    message = json.loads(self.socket.recv(timeout=2))
                    self.heard.append(message)
                    if wanted.items() <= message.items() and test(message):
                        return message
                    assert message["type"] != "error", message
            except TimeoutError:
                self.send("ping", t=0)
        raise AssertionError(f"No message had {wanted}. The last were {self.heard[-3:]}")

    def until_shown(self, text):
        return self.until(lambda room: text in words("".join(room["parts"].values())), type="room")

    def refusal(self, kind, **fields):
        self.send(kind, **fields)
        return self.until(type="error")


@contextmanager
def in_room(site, room, who, query=""):
    cookies = who if isinstance(who, dict) else cookies_of(who)
    path = f"/ws/races/{getattr(room, 'code', room)}/{query}"
    with site.connect(path, cookies=cookies) as socket:
        yield RoomClient(socket)
