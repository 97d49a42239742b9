"""Starting a co-op board, and sharing out the credit at its end."""

from collections import Counter
from uuid import uuid4

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from core.refusals import Refusal
from games.engine import Board
from games.engine.log import Playthrough
from games.models import Game
from games.services import start_game
from rooms.locks import lock_open_room
from rooms.members import seating
from rooms.models import Entrant, Finish, Kind, Room, Round
from rooms.rounds import open_round


@transaction.atomic
def room_to_deal(*, room_id: int, by: Player | None) -> Room:
    """Return the co-op room, if this player may ask for its next board."""
    room = lock_open_room(room_id)
    seating.member_of(room, by)
    if room.kind != Kind.COOP:
        raise Refusal("not_allowed", "This room is for races.")
    return room


@transaction.atomic
def start_coop(*, room_id: int, by: Player | None, board: Board, style: str) -> Round | None:
    """Any partner may start a board. Returns None if another was quicker, or changed the field."""
    room = room_to_deal(room_id=room_id, by=by)
    dealt = board.width, board.height, board.mine_count, style
    if room.running_round() or dealt != (room.width, room.height, room.mines, room.style):
        return None
    played, deal = open_round(room, board, timezone.now())
    # The partners come first, because an opening can clear a sparse board and end the game.
    game_id = uuid4()
    Entrant.objects.bulk_create(
        Entrant(round=played, player=member.player, game_id=game_id, seat=member.seat or 0)
        for member in seating.seated(room)
    )
    start_game(player=None, deal=deal, game_id=game_id, started_at=played.starts_at)
    return played


def record_shares(played: Round, game: Game) -> None:
    """Credit each partner with the cells that their moves opened, and their beacons on mines."""
    opening, *moves = game.entries()
    play = Playthrough(game.board, [opening])
    opened: Counter[int] = Counter()
    for entry in moves:
        before = play.field.opened
        play.apply(entry)
        opened[entry.seat] += play.field.opened - before
    beacons = Counter(seat for cell, seat in play.beacon_seats.items() if cell in game.board.mines)
    entrants = list(played.entrants.all())
    for entrant in entrants:
        entrant.opened, entrant.beacons = opened[entrant.seat], beacons[entrant.seat]
        entrant.time_ms = game.ranked_ms
        if game.won:
            entrant.finish = Finish.CLEARED
        elif play.field.exploded and entrant.seat == moves[-1].seat:
            entrant.finish = Finish.MINE
    Entrant.objects.bulk_update(entrants, ["opened", "beacons", "time_ms", "finish"])
    Round.objects.filter(pk=played.pk).update(ended_at=timezone.now())
