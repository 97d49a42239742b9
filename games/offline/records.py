"""Reading the record of an offline game. Nothing in it is believed: the log is folded again.

The mines are never compared with a Daily's. Any answer that depended on that would tell a player
whether they had guessed its board.
"""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from core.broadcast import Message
from core.refusals import (
    LARGEST_INTEGER,
    Refusal,
    choice_field,
    integer_field,
    quoted,
    text_field,
    uuid_field,
)
from games.engine import Board, check_size
from games.engine.levels import GREATEST_SIDE, LEAST_SIDE
from games.engine.log import CLICKS, Entry, Kind, Playthrough
from games.models import CUSTOM, Style
from games.modes import Deal
from games.modes.classic import level_field
from games.modes.offline import Offline
from games.services import MILLISECOND

MOST_ENTRIES = 10_000
OLDEST = timedelta(days=365)

_EPOCH = datetime.fromtimestamp(0, UTC)
_ON_A_CELL = CLICKS | {Kind.HINT}


@dataclass(frozen=True)
class Record:
    id: UUID
    started_at: datetime
    deal: Deal
    """Its opening is the whole game."""


def read_record(fields: Message, *, now: datetime) -> Record:
    """Return a game that keeps the rules and has ended, or raise a `Refusal` that says why not."""
    game_id, board = uuid_field(fields, "id"), _board(fields)
    level, entries = _level(fields, board), _log(fields, board)
    deal = Deal(
        mode=Offline.key,
        board=board,
        opening=entries,
        level=level,
        style=choice_field(fields, "style", Style.values),
        practice=True,
    )
    # A device's clock may be wrong, which should cost the player no game.
    latest = (now - _EPOCH) // MILLISECOND - entries[-1].at
    earliest = (now - OLDEST - _EPOCH) // MILLISECOND
    claimed = integer_field(fields, "started_at", -LARGEST_INTEGER, LARGEST_INTEGER)
    return Record(game_id, _EPOCH + min(max(claimed, earliest), latest) * MILLISECOND, deal)


def _rows(fields: Message, name: str, columns: dict[str, range], *, most: int) -> list[Any]:
    """Return a list of rows of whole numbers, each within its column's range."""
    rows, form = fields.get(name), f"[{', '.join(columns)}]"
    if not isinstance(rows, list):
        raise Refusal("malformed", f"{name} must be a list of {form}, not {quoted(rows)}.")
    if not 1 <= len(rows) <= most:
        raise Refusal("out_of_range", f"A game has from 1 to {most:,} {name}, not {len(rows):,}.")
    for number, row in enumerate(rows, 1):
        try:
            if not isinstance(row, list) or len(row) != len(columns):
                raise Refusal("malformed", f"it must be {form}, not {quoted(row)}.")
            for (column, allowed), value in zip(columns.items(), row, strict=True):
                integer_field({column: value}, column, allowed[0], allowed[-1])
        except Refusal as refusal:
            raise Refusal(refusal.code, f"Number {number} of the {name}: {refusal}") from None
    return rows


def _board(fields: Message) -> Board:
    width = integer_field(fields, "width", LEAST_SIDE, GREATEST_SIDE)
    height = integer_field(fields, "height", LEAST_SIDE, GREATEST_SIDE)
    mines = _rows(fields, "mines", {"x": range(width), "y": range(height)}, most=width * height)
    board = Board(width, height, mines)
    if board.mine_count != len(mines):
        raise Refusal("malformed", "Two mines lie on one cell.")
    try:
        check_size(width, height, board.mine_count)
    except ValueError as error:
        raise Refusal("out_of_range", str(error)) from None
    return board


def _level(fields: Message, board: Board) -> str:
    if text_field(fields, "level").strip().lower() == CUSTOM:
        return CUSTOM
    level = level_field(fields)
    if (level.width, level.height, level.mines) != (board.width, board.height, board.mine_count):
        raise Refusal(
            "malformed",
            f"{level.name} is {level.width} × {level.height} with {level.mines} mines, "
            f"not {board.width} × {board.height} with {board.mine_count}.",
        )
    return level.key


def _log(fields: Message, board: Board) -> list[Entry]:
    """Cut the log where the game ends. One that does not end was given up."""
    columns = {
        "kind": range(min(Kind), max(Kind) + 1),
        "x": range(board.width),
        "y": range(board.height),
        "at": range(OLDEST // MILLISECOND + 1),
    }
    (kind, x, y, _), *rest = _rows(fields, "entries", columns, most=MOST_ENTRIES)
    if kind != Kind.OPEN or (x, y) in board.mines or board.number(x, y):
        raise Refusal("not_allowed", "A game begins by opening a cell with no mine on or by it.")
    entries = [Entry(Kind.OPEN, x, y)]
    play = Playthrough(board, entries)
    for kind, x, y, at in rest:
        if play.over:
            break
        if kind not in _ON_A_CELL:
            x = y = 0
        # Without an id, a move at time 0 would count as dealt to the player.
        entry = Entry(Kind(kind), x, y, at=max(at, play.at), move_id=play.number)
        if entry.kind is Kind.HINT:
            _check_hint(play, entry)
        play.apply(entry)
        entries.append(entry)
    return entries if play.over else [*entries, Entry(Kind.RESIGN, at=play.at)]


def _check_hint(play: Playthrough, hint: Entry) -> None:
    if play.hints >= Offline.hints:
        raise Refusal("not_allowed", f"A game has at most {Offline.hints} hints.")
    if (hint.x, hint.y) in play.field.board.mines:
        raise Refusal("not_allowed", f"Number {play.number + 1} of the entries hints at a mine.")
