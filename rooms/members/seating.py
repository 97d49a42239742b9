"""Who is in a room, who hosts it, and who may start its race."""

from collections.abc import Sequence

from accounts.models import Player
from core.refusals import Refusal
from rooms.models import Access, Member, Room

LEAST_RACERS = 2


def seated(room: Room) -> list[Member]:
    """Return the members in the order of their arrival."""
    return list(room.members.exclude(seat=None).select_related("player__user"))


def member_of(room: Room, player: Player | None) -> Member:
    if player and (member := room.members.exclude(seat=None).filter(player=player).first()):
        return member
    raise Refusal("forbidden", "Join the room first.")


def host_of(room: Room, members: Sequence[Member]) -> Member | None:
    """The host is whoever came first of those who are here, so a room is never without one."""
    if room.access == Access.QUICK or not members:
        return None
    return next((member for member in members if member.present), members[0])


def check_host(room: Room, player: Player | None) -> None:
    if member_of(room, player) != host_of(room, seated(room)):
        raise Refusal("forbidden", "Only the host can do that.")


def ready_racers(members: Sequence[Member]) -> list[Member]:
    return [member for member in members if member.present and member.ready]


def all_are_ready(members: Sequence[Member]) -> bool:
    return LEAST_RACERS <= len(ready_racers(members)) == sum(m.present for m in members)


def may_start_early(room: Room, members: Sequence[Member], member: Member) -> bool:
    """The host need not wait for everyone, and a majority need not wait for an idle host."""
    ready = ready_racers(members)
    if room.access == Access.QUICK or member not in ready or len(ready) < LEAST_RACERS:
        return False
    return member == host_of(room, members) or 2 * len(ready) > sum(m.present for m in members)


def is_alone(members: Sequence[Member], member: Member) -> bool:
    return not any(other.present for other in members if other != member)
