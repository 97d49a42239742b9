"""Which race needs a visitor now. Every page asks, so a mark in the cache spares it the query.

A mark only says that the database is worth asking. A job puts back any that the cache has lost.
"""

from collections.abc import Iterable
from typing import NamedTuple

from django.core.cache import cache
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest

from accounts.models import Player
from accounts.visitors import player_of, visitor_of
from rooms.models import Entrant, Kind, Member, Room
from rooms.races.deadlines import TIME_LIMITS

MARK_SECONDS = max(TIME_LIMITS.values()).total_seconds()


class UnderWay(NamedTuple):
    room: Room
    has_begun: bool
    """False while a quick match waits for its players to arrive, or the player is only ready."""

    @property
    def needs_player(self) -> bool:
        """If not, a page says nothing yet, but keeps asking: a rival can start the race."""
        return self.has_begun or self.room.matched_at is not None

    @property
    def key(self) -> str:
        stage = "begun" if self.has_begun else "waiting" if self.needs_player else "ready"
        return f"{self.room.code}-{stage}"


def racers() -> QuerySet[Entrant]:
    """Return the people who are in a race or its countdown, and not yet out or home."""
    running = Entrant.objects.filter(round__kind=Kind.RACE, round__ended_at=None)
    return running.filter(finish="", player__isnull=False)


def _mark_of(visitor_key: str) -> str:
    return f"racing:{visitor_key}"


def mark(players: Iterable[Player]) -> None:
    cache.set_many({_mark_of(player.key): True for player in players}, MARK_SECONDS)


def restore_marks() -> None:
    matched = Member.objects.filter(room__closed_at=None, room__matched_at__isnull=False)
    ids = {*racers().values_list("player", flat=True), *matched.values_list("player", flat=True)}
    if players := {_mark_of(player.key): player for player in Player.objects.filter(pk__in=ids)}:
        mark(players[lost] for lost in players.keys() - cache.get_many(players).keys())


def race_of(request: HttpRequest, *, but: str = "") -> UnderWay | None:
    """Return the visitor's race, unless it is in the room whose code is `but`."""
    own_mark = _mark_of(visitor_of(request).key)
    if not cache.get(own_mark):
        return None
    races = _races_of(player) if (player := player_of(request)) else []
    if not races:
        cache.delete(own_mark)
    return next((race for race in races if race.room.code != but), None)


def _races_of(player: Player) -> list[UnderWay]:
    racing = Exists(racers().filter(player=player, round__room=OuterRef("pk")))
    ready = Exists(Member.objects.filter(room=OuterRef("pk"), player=player, ready=True))
    seated = Room.objects.filter(members__player=player, closed_at=None).annotate(racing=racing)
    rooms = seated.filter(Q(racing=True) | Q(matched_at__isnull=False) | ready)
    races = [UnderWay(room, room.racing) for room in rooms.order_by("-pk")]
    return sorted(races, key=lambda race: (not race.has_begun, not race.needs_player))
