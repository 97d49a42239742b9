"""Who is at their screen. It is kept in the database, since any worker may hold their socket."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.visitors import Visitor, find_player
from rooms.locks import announce, lock_room
from rooms.models import Member, Uptime

AWAY_AFTER = timedelta(seconds=12)
# Long enough for a reload, or for the heartbeat of the player's other tab.
AWAY_AFTER_CLOSING = timedelta(seconds=5)
OUTAGE = timedelta(seconds=8)


@transaction.atomic
def note_heartbeats(member_ids: Collection[int]) -> None:
    free = Member.objects.filter(pk__in=member_ids).select_for_update(no_key=True, skip_locked=True)
    Member.objects.filter(pk__in=free.values("pk")).update(seen_at=timezone.now())


@transaction.atomic
def arrive(*, room_id: int, visitor: Visitor) -> None:
    if (player := find_player(visitor)) and (room := lock_room(room_id)):
        member = room.members.exclude(seat=None).filter(player=player)
        member.update(seen_at=timezone.now())
        if member.filter(present=False).update(present=True):
            announce(room.pk)


@transaction.atomic
def depart(*, room_id: int, member_id: int) -> None:
    """Note that a socket closed. Nobody is matched with a seeker who may have gone."""
    if room := lock_room(room_id):
        member = room.members.filter(pk=member_id)
        member.update(seen_at=timezone.now() - AWAY_AFTER + AWAY_AFTER_CLOSING)
        if room.seeking and member.update(present=False):
            announce(room.pk)


def unbroken_uptime() -> timedelta:
    """Return how long players have been able to reach the site, as far as the sweeps can tell."""
    now = timezone.now()
    uptime, _ = Uptime.objects.get_or_create(pk=1, defaults={"since": now, "checked_at": now})
    # A step of the clock either way counts as an outage, so that it is nobody's absence.
    if abs(now - uptime.checked_at) > OUTAGE or now < uptime.since:
        uptime.since = now
    uptime.checked_at = now
    uptime.save()
    return now - uptime.since
