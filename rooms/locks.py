"""Taking a room's lock, and saying that it has changed."""

from django.db.models import F

from core import broadcast
from core.refusals import Refusal
from rooms.models import Room


def room_topic(room_id: int) -> str:
    return f"room.{room_id}"


def lock_room(room_id: int | None) -> Room | None:
    """Return the room, locked, or None if it has closed. This comes before any player's lock."""
    return (
        Room.objects.select_for_update(no_key=True).filter(id=room_id or 0, closed_at=None).first()
    )


def lock_open_room(room_id: int) -> Room:
    if room := lock_room(room_id):
        return room
    raise Refusal("not_found", "This room has closed.")


def announce(room_id: int | None) -> None:
    """Have the room's pages redrawn after the commit."""
    if room_id is not None:
        Room.objects.filter(pk=room_id).update(version=F("version") + 1)
        broadcast.publish_on_commit(room_topic(room_id), {})
