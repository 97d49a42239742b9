"""The queue for quick matches: at each level, one room in which somebody waits."""

from contextlib import suppress

from django.db import IntegrityError, transaction
from django.db.models import Q

from accounts.models import Player
from accounts.services import lock_player
from core.refusals import Refusal
from games.engine import Level
from rooms import services
from rooms.locks import announce
from rooms.models import Access, Kind, Member, Room
from rooms.races import arrivals, under_way
from rooms.services import Field

MOST_QUEUE_CONFLICTS = 20


def quick_match(*, player: Player, level: Level, leaving: int | None = None) -> Room:
    """Seat the player with whoever waits at this level, or make them the one who waits.

    A player has one quick match at a time, so asking again leads to the same room. `leaving` is
    the id of the room from which they ask, whose rival they do not want.
    """
    for _ in range(MOST_QUEUE_CONFLICTS):
        with suppress(IntegrityError):  # Someone else began to wait in the same instant.
            room = _match_or_wait(player, level, leaving)
            break
    else:
        raise Refusal("unavailable", "The queue is too busy. Try again.")
    for room_id in {*_earlier_searches(player, room), leaving} - {room.pk}:
        if room_id:
            services.leave_room(room_id=room_id, by=player)
    return room


@transaction.atomic
def _match_or_wait(player: Player, level: Level, leaving: int | None) -> Room:
    rooms = Room.objects.select_for_update(no_key=True)
    queue = rooms.filter(seeking=True, level=level.key).first()
    lock_player(player.pk)  # Their other request, sent in the same instant, has now been stored.
    if own := _own_match(player, level, leaving):
        return own
    if queue:
        waiting = queue.members.first()
        Room.objects.filter(pk=queue.pk).update(seeking=False)
        announce(queue.pk)
        if waiting and waiting.present:
            Member.objects.create(room=queue, player=player, seat=1, ready=True)
            arrivals.follow_readiness(queue)
            return queue
    return services.create_room(
        player=player, kind=Kind.RACE, access=Access.QUICK, field=Field.of(level), seeking=True
    )


def _own_match(player: Player, level: Level, leaving: int | None) -> Room | None:
    """One query, since the match may go from one stage to the next meanwhile."""
    racing = Q(pk__in=under_way.racers().filter(player=player).values("round__room"))
    matched = Q(matched_at__isnull=False) & ~Q(pk=leaving or 0)
    seated = Room.objects.filter(access=Access.QUICK, members__player=player)
    return seated.filter(racing | Q(Q(seeking=True) | matched, level=level.key)).first()


def _earlier_searches(player: Player, room: Room) -> list[int]:
    """Only the earlier, or two requests at different levels could each end the other's."""
    seats = player.room_seats.filter(Q(room__seeking=True) | Q(room__matched_at__isnull=False))
    newest = player.room_seats.filter(room=room).values("pk")
    return list(seats.filter(pk__lt=newest).values_list("room", flat=True))
