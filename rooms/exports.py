"""Ratings, rooms and rounds in a player's export."""

from typing import Any

from accounts import hooks
from accounts.models import Player
from rooms.models import Rating

_EXPORTED = ("finish", "opened", "beacons", "time_ms", "place", "rating", "rating_change")


def export_rooms(player: Player) -> dict[str, Any]:
    rating = Rating.objects.filter(player=player)
    entries = player.entries.order_by("round__starts_at")
    return {
        "rating": rating.values("mu", "sigma", "races", "wins").first(),
        "rooms_created": list(player.rooms_created.values("name", "kind", "created_at")),
        "rooms_joined": list(player.room_seats.values_list("room__name", flat=True)),
        "rounds": [
            {
                "kind": entry.round.kind,
                "level": entry.round.level,
                "started_at": entry.round.starts_at,
                "called_off": entry.round.called_off,
                "game": entry.game_id,
                **{name: getattr(entry, name) for name in _EXPORTED},
            }
            for entry in entries.select_related("round")
        ],
    }


hooks.exporter("together", export_rooms)
