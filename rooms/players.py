"""What happens in rooms when a player signs in, changes, or is deleted.

These hooks run with the player locked, and a room's lock comes before a player's. So they touch
the rooms themselves only after the commit.
"""

from functools import partial
from typing import Any

from django.db import transaction

from accounts import hooks
from accounts.models import Player
from games.services import recheck_viewers
from rooms import services
from rooms.locks import announce, lock_room
from rooms.models import Entrant, Rating


@transaction.atomic
def _review(room_id: int) -> None:
    if room := lock_room(room_id):
        services.close_if_empty(room)
        announce(room_id)


def _review_rooms_later(player: Player) -> None:
    for room_id in player.room_seats.values_list("room", flat=True):
        transaction.on_commit(partial(_review, room_id), robust=True)
    playing = Entrant.objects.filter(player=player, round__ended_at=None).exclude(game=None)
    for game_id in playing.values_list("game", flat=True):
        recheck_viewers(game_id=game_id)


@hooks.on_merge
def hand_seats_over(*, guest: Player, into: Player) -> None:
    """Where both sit in one room, the account keeps its own seat."""
    _review_rooms_later(guest)
    guest.room_seats.exclude(room__in=into.room_seats.values("room")).update(player=into)
    guest.entries.update(player=into)
    guest.rooms_created.update(creator=into)


@hooks.on_change
def redraw_rooms(*, player: Player) -> None:
    _review_rooms_later(player)
    if player.user and player.user.is_suspended:
        for room_id in player.room_seats.values_list("room", flat=True):
            leave = partial(services.leave_room, room_id=room_id, by=player)
            transaction.on_commit(leave, robust=True)


@hooks.on_delete
def vacate_seats(*, player: Player) -> None:
    """Their results stay, without a name, so that their rivals' places still add up."""
    _review_rooms_later(player)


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
                "game": entry.game_id,
                **{name: getattr(entry, name) for name in _EXPORTED},
            }
            for entry in entries.select_related("round")
        ],
    }


_EXPORTED = ("finish", "opened", "beacons", "time_ms", "place", "rating", "rating_change")

hooks.exporter("together", export_rooms)
