"""What happens in rooms when a game ends, and when a player signs in, changes, or is deleted.

Account hooks run with the player locked, and a room's lock comes before a player's. So they touch
the rooms themselves only after the commit.
"""

from functools import partial

from django.db import transaction

from accounts import hooks
from accounts.models import Player
from games import hooks as game_hooks
from games.models import Game
from games.services import recheck_viewers
from rooms import services
from rooms.coop import record_shares
from rooms.locks import announce, lock_room
from rooms.models import Entrant, Kind
from rooms.modes import round_of
from rooms.races import under_way
from rooms.races.results import follow_ruling, record_racer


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
    if guest.room_seats.exists():
        under_way.mark([into])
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


@game_hooks.on_finish
def record_result(*, game: Game) -> None:
    if game.rules.in_room and (played := round_of(game)):
        (record_racer if played.kind == Kind.RACE else record_shares)(played, game)
        announce(played.room_id)


game_hooks.on_ruling(follow_ruling)
