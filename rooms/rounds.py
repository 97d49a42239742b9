"""What the start of a race and of a co-op board have in common."""

from datetime import datetime

from games import engine
from games.dealing import centre
from games.engine import Board
from games.modes import Deal, first_open
from rooms.locks import announce
from rooms.models import Kind, Room, Round
from rooms.races.deadlines import TIME_LIMITS


def open_round(
    room: Room, board: Board, starts_at: datetime, *, rated: bool = False
) -> tuple[Round, Deal]:
    first = centre(board.width, board.height)
    played = Round(
        room=room,
        number=room.rounds.filter(called_off=False).count() + 1,
        kind=room.kind,
        access=room.access,
        level=room.level,
        rated=rated,
        safe_cells=board.width * board.height - board.mine_count,
        opening_cells=len(engine.Game(board).open(*first)),
        starts_at=starts_at,
        deadline=starts_at + TIME_LIMITS[room.level] if room.kind == Kind.RACE else None,
    )
    played.set_clock()
    played.save()
    announce(room.pk)
    opening = first_open(first)
    return played, Deal(
        mode=room.kind, board=board, opening=opening, level=room.level, style=room.style
    )
