"""Who is at their screen. It is kept in the database, since any worker may hold their socket."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.visitors import Visitor, find_player
from rooms.locks import announce, lock_room
from rooms.models import Access, Member, Uptime

AWAY_AFTER = timedelta(seconds=12)
# Long enough for a reload, or for the heartbeat of the player's other tab.
AWAY_AFTER_CLOSING = timedelta(seconds=5)
OUTAGE = timedelta(seconds=8)


@transaction.atomic
def note_heartbeats(member_ids: Collection[int]) -> None:
    free = Member.objects.filter(pk__in=member_ids).select_for_update(no_key=True, skip_locked=True)
    Member.objects.filter(pk__in=free.values("pk")).update(seen_at=timezone.now())


@transaction.atomic
def arrive(*, room_id: int, visitor: Visitor, in_view: bool) -> Member | None:
    """Note an open page, and return its visitor's seat. A hidden one says nothing of other tabs."""
    if not ((player := find_player(visitor)) and (room := lock_room(room_id))):
        return None
    if member := room.members.exclude(seat=None).filter(player=player).first():
        is_news = not member.present or (in_view and not member.in_view)
        member.present, member.seen_at = True, timezone.now()
        member.in_view |= in_view
        member.save(update_fields=["present", "in_view", "seen_at"])
        if is_news:
            announce(room.pk)
    return member


@transaction.atomic
def look_away(*, room_id: int, member_id: int) -> None:
    """Note that none of a member's pages is in view."""
    if lock_room(room_id) and Member.objects.filter(pk=member_id, in_view=True).update(
        in_view=False
    ):
        announce(room_id)


@transaction.atomic
def depart(*, room_id: int, member_id: int, dropped: bool) -> None:
    """Note that a member's last socket closed.

    A seeker whose link has `dropped` is likely to be back. Nobody is matched with one who has gone.
    """
    if room := lock_room(room_id):
        member = room.members.filter(pk=member_id)
        member.update(in_view=False, seen_at=timezone.now() - AWAY_AFTER + AWAY_AFTER_CLOSING)
        if room.seeking and not dropped:
            member.update(present=False)
        if room.access == Access.QUICK:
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
