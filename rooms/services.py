"""Opening, joining, leaving and closing rooms."""

from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from accounts.repeats import REPEAT_WITHIN
from accounts.services import lock_player
from core.refusals import Refusal
from core.text import clean_title
from games import services as games
from games.engine import Level
from games.models import CUSTOM, Style
from rooms import codes
from rooms.locks import announce, lock_open_room, lock_room
from rooms.members import seating
from rooms.models import LONGEST_ROOM_NAME, Access, Entrant, Kind, Member, Room
from rooms.races import arrivals, results, under_way


class Field(NamedTuple):
    """The kind of board that a room plays."""

    level: str
    width: int
    height: int
    mines: int
    style: str = Style.NO_GUESS

    @classmethod
    def of(cls, level: Level) -> "Field":
        return cls(level.key, level.width, level.height, level.mines)


def _check_field(kind: str, field: Field) -> None:
    if kind == Kind.RACE and (field.level == CUSTOM or field.style != Style.NO_GUESS):
        raise Refusal("not_allowed", "A race is run on a no-guess Easy, Medium or Hard board.")


@transaction.atomic
def create_room(
    *, player: Player, kind: str, access: str, field: Field, name: str = "", seeking: bool = False
) -> Room:
    _check_field(kind, field)
    code = codes.new_code()
    while Room.objects.filter(code=code).exists():
        code = codes.new_code()
    room = Room.objects.create(
        code=code,
        name=clean_title(name, longest=LONGEST_ROOM_NAME) if name else codes.new_name(),
        kind=kind,
        access=access,
        creator=player,
        seeking=seeking,
        **field._asdict(),
    )
    Member.objects.create(room=room, player=player, seat=0, ready=seeking)
    return room


@transaction.atomic
def create_room_once(
    *, player: Player, kind: str, access: str, field: Field, name: str = "", pace: str = ""
) -> Room:
    """A request that is repeated gets the room that the first one made, while that is as it was.

    `pace` is that of the bot whose race the first request may have started there.
    """
    lock_player(player.pk)
    made = player.rooms_created.filter(
        kind=kind, access=access, closed_at=None, **field._asdict()
    ).filter(created_at__range=(timezone.now() - REPEAT_WITHIN, timezone.now() + REPEAT_WITHIN))
    for room in made.order_by("-pk"):
        same_name = room.name == name if name else codes.is_made_up(room.name)
        played = room.rounds.all()
        if pace:
            played = played.exclude(ended_at=None, entrants__bot_pace=pace)
        if same_name and not played.exists() and not room.members.exclude(player=player).exists():
            return room
    return create_room(player=player, kind=kind, access=access, field=field, name=name)


@transaction.atomic
def join_room(*, room_id: int, player: Player) -> Member:
    """Seat a player. A racer who comes late waits for the next race; a partner plays at once."""
    room = lock_open_room(room_id)
    if member := room.members.filter(player=player).first():
        if member.seat is None:
            raise Refusal("forbidden", "The host has removed you from this room.")
        return member
    if room.access == Access.QUICK:
        raise Refusal("forbidden", "A quick match cannot be joined. Ask for one of your own.")
    running = room.running_round()
    entrants = list(running.entrants.all()) if running else []
    seat = _free_seat(room, player, entrants)
    member = Member.objects.create(room=room, player=player, seat=seat)
    if running and room.kind == Kind.COOP and (game_id := entrants[0].game_id):
        Entrant.objects.get_or_create(
            round=running, seat=seat, defaults={"player": player, "game_id": game_id}
        )
        games.recheck_viewers(game_id=game_id)  # The newcomer's profile may be private.
    announce(room.pk)
    return member


def _free_seat(room: Room, player: Player, entrants: list[Entrant]) -> int:
    """Seats stay with their players until the round ends, even if they have left."""
    for entrant in entrants:
        if entrant.player_id == player.pk:
            return entrant.seat
    members = {member.seat: member for member in seating.seated(room)}
    seats = sorted(set(range(room.capacity)) - {entrant.seat for entrant in entrants})
    for seat in seats:
        if seat not in members:
            return seat
    away = [seat for seat in seats if not members[seat].present]
    if not away:
        raise Refusal("not_allowed", f"This room is full: it takes {room.capacity} players.")
    seat = min(away, key=lambda seat: members[seat].seen_at)
    members[seat].delete()
    return seat


@transaction.atomic
def leave_room(*, room_id: int, by: Player | None) -> None:
    """A racer who leaves is out, unless it is a quick match that has not started.

    The last to leave closes the room.
    """
    room = lock_room(room_id)
    if room and by:
        if arrivals.is_about_to_start(room) and room.members.filter(player=by).exists():
            arrivals.call_off(room, missing=[by.pk])
        _withdraw(room, by.pk)
        if room.members.exclude(seat=None).filter(player=by).delete()[0]:
            close_if_empty(room)
            announce(room.pk)


def close_if_empty(room: Room) -> None:
    if not seating.seated(room):
        _close(room)


def _withdraw(room: Room, player_id: int) -> None:
    entered = Entrant.objects.filter(round__room=room, round__ended_at=None, player=player_id)
    for game_id in list(entered.exclude(game=None).values_list("game", flat=True)):
        if room.kind == Kind.RACE:
            games.abandon(game_id=game_id)
        else:
            games.recheck_viewers(game_id=game_id)


@transaction.atomic
def remove_member(*, room_id: int, by: Player | None, member_id: int) -> None:
    room = lock_open_room(room_id)
    seating.check_host(room, by)
    member = room.members.exclude(player=by).filter(pk=member_id).first()
    if member is None:
        raise Refusal("not_found", "That player is not one whom you can remove.")
    if member.seat is None:
        return
    if room.kind == Kind.RACE and room.running_round():
        raise Refusal("not_allowed", "Nobody can be removed during a race.")
    _withdraw(room, member.player_id)
    room.members.filter(pk=member.pk).update(seat=None, ready=False, present=False)
    announce(room.pk)


@transaction.atomic
def set_ready(*, room_id: int, by: Player | None, ready: bool) -> None:
    room = lock_open_room(room_id)
    member = seating.member_of(room, by)
    if room.kind == Kind.RACE and not room.running_round() and not room.seeking:
        room.members.filter(pk=member.pk).update(
            ready=ready, present=True, in_view=True, seen_at=timezone.now(), called_off=""
        )
        arrivals.follow_readiness(room)
        if ready:
            under_way.mark([member.player])
        announce(room.pk)


@transaction.atomic
def choose_field(*, room_id: int, by: Player | None, field: Field) -> None:
    """Change the board for the next round. Nobody is held to a readiness for another one."""
    room = lock_open_room(room_id)
    seating.check_host(room, by)
    _check_field(room.kind, field)
    if room.running_round():
        raise Refusal("not_allowed", "The board can be changed between games.")
    chosen = field._asdict()
    if Room.objects.filter(pk=room.pk).exclude(**chosen).update(**chosen):
        room.members.update(ready=False)
        announce(room.pk)


@transaction.atomic
def give_up(*, room_id: int, by: Player | None) -> None:
    """End a co-op board for everyone."""
    room = lock_open_room(room_id)
    seating.check_host(room, by)
    if room.kind != Kind.COOP:
        raise Refusal("not_allowed", "A race cannot be called off. You can leave it.")
    if running := room.running_round():
        results.abandon_games(running)


@transaction.atomic
def rename_room(*, room: Room, name: str) -> None:
    """Raises `ValidationError` for a name that will not do."""
    room.name = clean_title(name, longest=LONGEST_ROOM_NAME)
    Room.objects.filter(pk=room.pk).update(name=room.name)
    announce(room.pk)


@transaction.atomic
def close_room(*, room: Room) -> bool:
    """Close a room for good, ending its race unrated. Returns False if it was closed already."""
    if locked := lock_room(room.pk):
        locked.rounds.filter(ended_at=None).update(rated=False)
        _close(locked)
        room.closed_at = locked.closed_at
    return locked is not None


def _close(room: Room) -> None:
    if running := room.running_round():
        results.abandon_games(running)
    room.members.all().delete()
    room.closed_at, room.seeking, room.matched_at = timezone.now(), False, None
    room.save(update_fields=["closed_at", "seeking", "matched_at"])
    announce(room.pk)
