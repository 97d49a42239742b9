"""A quick match is raced only by two players who are there. Otherwise it is called off.

Its countdown waits until both have the page in view. A dead link looks like an open page for some
seconds, so a race that has begun is still called off if a racer turns out never to have come.
"""

from collections.abc import Collection, Sequence

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from rooms.locks import announce, lock_room
from rooms.members import seating
from rooms.models import Access, CalledOff, Entrant, Member, Room
from rooms.races import results, under_way
from rooms.races.deadlines import ARRIVE_WITHIN


def awaited(room: Room, members: Sequence[Member]) -> list[Member]:
    """Return the members without whom the countdown cannot begin."""
    if room.access != Access.QUICK:
        return []
    return [member for member in members if not (member.present and member.in_view)]


def follow_readiness(room: Room) -> None:
    """Begin the wait for both to arrive once both are ready, or end it. The room is locked."""
    if room.access != Access.QUICK:
        return
    ready = [member.player for member in seating.seated(room) if member.ready]
    stored = Room.objects.filter(pk=room.pk)
    if len(ready) < seating.LEAST_RACERS:
        stored.update(matched_at=None)
    elif stored.filter(matched_at=None).update(matched_at=timezone.now()):
        under_way.mark(ready)


def is_about_to_start(room: Room) -> bool:
    """Say whether two players are matched, and neither can have seen the board."""
    if room.access != Access.QUICK:
        return False
    if race := room.running_round():
        return race.now() < race.starts_at and not race.entrants.exclude(bot_pace="").exists()
    return room.matched_at is not None


def call_off(room: Room, *, missing: Collection[int | None]) -> None:
    """End the match with no place and no rating. `missing` are players' ids. The room is locked."""
    room.rounds.filter(ended_at=None).update(called_off=True, rated=False)
    if race := room.running_round():
        results.abandon_games(race)
    room.members.update(ready=False, called_off=CalledOff.RIVAL)
    room.members.filter(player__in=missing).update(called_off=CalledOff.SELF)
    Room.objects.filter(pk=room.pk).update(matched_at=None)
    announce(room.pk)


def _overdue() -> QuerySet[Room]:
    # A time in the future was noted before the clock was stepped back.
    lately = timezone.now() - ARRIVE_WITHIN, timezone.now() + ARRIVE_WITHIN
    matched = Room.objects.filter(closed_at=None, matched_at__isnull=False)
    return matched.exclude(matched_at__range=lately)


def _never_came() -> QuerySet[Entrant]:
    """Racers who are away, and have neither moved nor been heard at their board."""
    return (
        under_way.racers()
        .filter(
            round__access=Access.QUICK,
            round__room__members__player=F("player"),
            round__room__members__present=False,
            game__seen_at__lte=F("game__started_at"),
        )
        .exclude(game__moves__number__gt=1)
        .exclude(round__entrants__bot_pace__gt="")
    )


def rooms_to_call_off() -> list[int | None]:
    racing = _never_came().values_list("round__room", flat=True)
    return [*_overdue().values_list("pk", flat=True), *racing]


@transaction.atomic
def call_off_if_missed(*, room_id: int) -> None:
    if (room := lock_room(room_id)) is None:
        return
    if absent := list(_never_came().filter(round__room=room).values_list("player", flat=True)):
        call_off(room, missing=absent)
    elif _overdue().filter(pk=room_id).exists():
        members = seating.seated(room)
        late = [member.player_id for member in awaited(room, members)]
        if late or len(members) < seating.LEAST_RACERS:
            call_off(room, missing=late)
