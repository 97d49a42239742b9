"""Starting races.

Mines are laid before the room is locked, so whatever called for the race is checked twice.
"""

from collections.abc import Callable, Sequence

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from core.offload import pools
from core.refusals import Refusal
from games.dealing import centre, common_board
from games.engine import LEVELS, Board
from games.engine.packing import pack_log
from games.services import start_game
from rooms.locks import lock_room
from rooms.members import seating
from rooms.models import Access, Entrant, Kind, Member, Rating, Room, Round
from rooms.races import arrivals, bots, ratings, under_way
from rooms.races.deadlines import COUNTDOWN, QUICK_COUNTDOWN
from rooms.rounds import open_round

Lineup = Callable[[Room, list[Member]], list[Member]]


def start_race_if_ready(*, room_id: int) -> Round | None:
    def everyone(room: Room, members: list[Member]) -> list[Member]:
        may_start = seating.all_are_ready(members) and not arrivals.awaited(room, members)
        return seating.ready_racers(members) if may_start else []

    return _start_race(room_id, everyone)


def start_race_early(*, room_id: int, by: Player | None) -> Round | None:
    def those_ready(room: Room, members: list[Member]) -> list[Member]:
        if not seating.may_start_early(room, members, seating.member_of(room, by)):
            raise Refusal(
                "not_allowed",
                "To start early, be ready with a rival, and be the host or one of a majority.",
            )
        return seating.ready_racers(members)

    return _start_race(room_id, those_ready)


def race_bot(*, room_id: int, by: Player | None, pace: str) -> Round | None:
    def alone(room: Room, members: list[Member]) -> list[Member]:
        member = seating.member_of(room, by)
        if not seating.is_alone(members, member):
            raise Refusal("not_allowed", "Somebody else is here. A bot races only a lone player.")
        return [member]

    return _start_race(room_id, alone, pace)


def _racers(room: Room | None, lineup: Lineup) -> list[Member]:
    if room is None or room.kind != Kind.RACE or room.running_round():
        return []
    return lineup(room, seating.seated(room))


def _start_race(room_id: int, lineup: Lineup, pace: str = "") -> Round | None:
    room = Room.objects.filter(pk=room_id, closed_at=None).first()
    if room is None or not _racers(room, lineup):
        return None
    level = LEVELS[room.level]
    first = centre(level.width, level.height)
    board = common_board(level)
    plan = pack_log(pools.boards.run_blocking(bots.plan_game, board, first, pace)) if pace else b""
    with transaction.atomic():
        room = lock_room(room_id)
        racers = _racers(room, lineup)
        if room is None or not racers or room.level != level.key:
            return None
        return _count_down(room, racers, board, pace, plan)


def _count_down(
    room: Room, racers: Sequence[Member], board: Board, pace: str, plan: bytes
) -> Round:
    players = [racer.player for racer in racers]
    starts_at = timezone.now() + (QUICK_COUNTDOWN if room.access == Access.QUICK else COUNTDOWN)
    race, deal = open_round(room, board, starts_at, rated=ratings.would_be_rated(room, players))
    # In one order, since the same players may be starting a race in another room.
    for racer in sorted(racers, key=lambda racer: racer.player_id):
        try:
            game = start_game(player=racer.player, deal=deal, started_at=starts_at)
        except Player.DoesNotExist:
            raise Refusal("not_allowed", "A racer has just signed in or left. Try again.") from None
        Entrant.objects.create(round=race, player=racer.player, game=game, seat=racer.seat or 0)
        if race.rated:
            Rating.objects.get_or_create(player=racer.player)
    if pace:
        game = start_game(player=None, deal=deal, started_at=starts_at)
        seat = 0 if racers[0].seat else 1
        Entrant.objects.create(round=race, game=game, seat=seat, bot_pace=pace, bot_plan=plan)
    room.members.update(ready=False, called_off="")
    Room.objects.filter(pk=room.pk).update(seeking=False, matched_at=None)
    under_way.mark(players)
    return race
