"""Reading leaderboards: a page of rows, and the viewers' own rows wherever they stand."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db import connection
from django.urls import reverse
from django.utils import timezone

from games import days
from stats.daily.streaks import Run
from stats.leaderboards import bands
from stats.leaderboards.figures import RankedFigures
from stats.leaderboards.keys import SUM, Kind, Leaderboard
from stats.models import UNRANKED

PAGE_SIZE = 25
ORDER = ("score", "achieved_at", "player_id")

OUTCOMES = {
    "playing": "Playing",
    "lost": "Hit a mine",
    "abandoned": "Did not finish",
    "hinted": "Won with a hint",
    "late": "Won after closing",
}


def game_url(game_id: UUID | str) -> str:
    """As `Game.get_absolute_url`, for a game that has not been loaded."""
    return reverse("replay", args=[game_id])


@dataclass(frozen=True)
class Row:
    position: int
    rank: int | None
    player_id: int
    name: str
    private: bool
    value: int | None
    """Milliseconds, wins, days or stars; None for a rate, and for someone who only took part."""
    achieved_at: datetime
    game_id: UUID
    detail: dict[str, Any]
    overdue: bool = False
    """Whether its game still runs although the Daily's ranking has closed."""
    rate: float | None = None
    """The 3BV/s or the efficiency, on a board of those."""
    figures: RankedFigures | None = None
    """Only for a win whose mines anybody may see."""

    @property
    def outcome(self) -> str:
        return OUTCOMES.get("abandoned" if self.overdue else self.detail.get("outcome", ""), "")

    @property
    def game_url(self) -> str:
        return "" if self.private else game_url(self.game_id)

    @property
    def parts(self) -> list[tuple[int, str]]:
        """The time and the replay of each level in a sum."""
        parts = self.detail.get("parts", ())
        return [(ms, "" if self.private else game_url(game_id)) for ms, game_id in parts]

    @property
    def run(self) -> Run:
        return Run(*(date.fromisoformat(self.detail[end]) for end in Run._fields))


@dataclass(frozen=True)
class Standings:
    board: Leaderboard
    page: int
    rows: list[Row]
    own: dict[int, Row]
    """The rows of the viewers that were asked for, by player."""
    total: int
    ranked: int
    voided: bool
    has_figures: bool
    sizes: bands.Sizes | None = field(default=None, compare=False)
    """The whole board's bands, if they were read."""

    @property
    def pages(self) -> int:
        return max(1, -(-self.total // PAGE_SIZE))


class _Stored(NamedTuple):
    player_id: int
    score: int
    achieved_at: datetime
    game_id: UUID
    detail: dict[str, Any]
    name: str
    private: bool
    voided: bool | None
    three_bv: int
    clicks: int
    ranked_ms: int | None
    no_flags: bool

    @property
    def figures(self) -> RankedFigures:
        return RankedFigures(self.three_bv, self.clicks, self.ranked_ms or 0, bool(self.no_flags))


# In SQL, since the ORM takes several times as long to build these joins as to have them run.
_COLUMNS = """placed.player_id, placed.score, placed.achieved_at, placed.game_id, placed.detail,
    account.username, account.private, daily.voided,
    game.three_bv, game.clicks, game.ranked_ms, game.no_flags"""

_JOINS = """JOIN accounts_player player ON player.id = placed.player_id
JOIN accounts_user account ON account.id = player.user_id
JOIN games_game game ON game.id = placed.game_id
LEFT JOIN games_dailyboard daily ON daily.id = game.daily_id"""

# Thousands can tie in one band, so the rows that are skipped are read only from the index.
_PAGE = f"""
SELECT {_COLUMNS}
FROM (
    SELECT player_id FROM stats_placing WHERE board = %(board)s AND score >= %(floor)s
    ORDER BY score, achieved_at, player_id LIMIT %(size)s OFFSET %(start)s
) paged
JOIN stats_placing placed ON placed.player_id = paged.player_id AND placed.board = %(board)s
{_JOINS}
ORDER BY placed.score, placed.achieved_at, placed.player_id
"""

_OWN = f"""
SELECT {_COLUMNS}
FROM stats_placing placed
{_JOINS}
WHERE placed.player_id = %(player)s AND placed.board = %(board)s
"""

_AHEAD_IN_BAND = """
SELECT COUNT(*) FROM stats_placing
WHERE board = %(board)s AND score BETWEEN %(floor)s AND %(score)s
    AND (score, achieved_at, player_id) < (%(score)s, %(at)s, %(player)s)
"""

# The inner query reads only the index; names are joined to the few rows that are kept.
_NUMBERED = f"""
SELECT place, shared_rank, total, ranked, {_COLUMNS}
FROM (
    SELECT player_id AS numbered_player,
        ROW_NUMBER() OVER (ORDER BY score, achieved_at, player_id) AS place,
        RANK() OVER (ORDER BY score) AS shared_rank,
        COUNT(*) OVER () AS total,
        COUNT(*) FILTER (WHERE score < %(unranked)s) OVER () AS ranked
    FROM stats_placing WHERE board = %(board)s {{among}}
) numbered
JOIN stats_placing placed ON placed.player_id = numbered_player AND placed.board = %(board)s
{_JOINS}
WHERE place BETWEEN %(first)s AND %(last)s OR place = 1 OR numbered_player IN ({{viewers}})
ORDER BY place
"""


def read_page(board: Leaderboard, *, page: int = 1, viewer_id: int | None = None) -> Standings:
    """Read a page of a whole board, at a cost that hardly depends on its length."""
    sizes, start = bands.sizes_of(board.key), (page - 1) * PAGE_SIZE
    placings = []
    for floor, size in sizes:
        if start < size:
            values = {"board": board.key, "floor": floor, "start": start, "size": PAGE_SIZE}
            placings = [_converted(*columns) for columns in _fetch(_PAGE, values)]
            break
        start -= size
    shown = has_figures(board)
    rows = [
        _row(board, placing, position, _ahead_of_band(sizes, placing) + 1, with_figures=shown)
        for position, placing in enumerate(placings, (page - 1) * PAGE_SIZE + 1)
    ]
    own = next((row for row in rows if row.player_id == viewer_id), None)
    if viewer_id and own is None:
        own = _own_row(board, viewer_id, sizes)
    return Standings(
        board=board,
        page=page,
        rows=rows,
        own={own.player_id: own} if own else {},
        total=sum(size for _, size in sizes),
        ranked=sum(size for floor, size in sizes if floor != UNRANKED),
        voided=any(_is_voided(board, placing) for placing in placings),
        has_figures=shown,
        sizes=sizes,
    )


def place_of(board: Leaderboard, player_id: int) -> tuple[Row | None, int]:
    """Return a player's row, if they have one, and how many rows the board has."""
    sizes = bands.sizes_of(board.key)
    return _own_row(board, player_id, sizes), sum(size for _, size in sizes)


def read_for_all(
    board: Leaderboard,
    *,
    page: int = 1,
    viewer_ids: Collection[int] = (),
    among: Collection[int] | None = None,
) -> Standings:
    """Read a page, and any number of viewers' rows, in one query that numbers the whole board.

    With `among`, the board has only those players.
    """
    first, last = (page - 1) * PAGE_SIZE + 1, page * PAGE_SIZE
    query = _NUMBERED.format(
        among="" if among is None else f"AND player_id IN ({_listed(among)})",
        viewers=_listed(viewer_ids),
    )
    found = _fetch(query, {"board": board.key, "unranked": UNRANKED, "first": first, "last": last})
    placings = [_converted(*columns[4:]) for columns in found]
    shown = has_figures(board)
    rows = [
        _row(board, placing, *columns[:2], with_figures=shown)
        for placing, columns in zip(placings, found, strict=True)
    ]
    total, ranked = found[0][2:4] if found else (0, 0)
    return Standings(
        board=board,
        page=page,
        rows=[row for row in rows if first <= row.position <= last],
        own={row.player_id: row for row in rows if row.player_id in viewer_ids},
        total=total,
        ranked=ranked,
        voided=any(_is_voided(board, placing) for placing in placings),
        has_figures=shown,
    )


def _fetch(query: str, values: dict[str, Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return list(cursor.fetchall())


def _listed(ids: Iterable[int]) -> str:
    return ", ".join(str(int(one)) for one in ids) or "NULL"


def _converted(
    player_id: int, score: int, at: datetime, game_id: UUID | str, detail: str, *rest: Any
) -> _Stored:
    """Do for a cursor's row what the ORM would. SQLite gives bare times and UUIDs as text."""
    at = at if at.tzinfo else at.replace(tzinfo=UTC)
    game_id = game_id if isinstance(game_id, UUID) else UUID(game_id)
    return _Stored(player_id, score, at, game_id, json.loads(detail), *rest)


def _ahead_of_band(sizes: bands.Sizes, placing: _Stored) -> int:
    own_floor = bands.floor_of(placing.score)
    return sum(size for floor, size in sizes if floor < own_floor)


def _own_row(board: Leaderboard, player_id: int, sizes: bands.Sizes) -> Row | None:
    values: dict[str, Any] = {"board": board.key, "player": player_id}
    if not (found := _fetch(_OWN, values)):
        return None
    own = _converted(*found[0])
    at = connection.ops.adapt_datetimefield_value(own.achieved_at)
    values |= {"floor": bands.floor_of(own.score), "score": own.score, "at": at}
    [(ahead_in_band,)] = _fetch(_AHEAD_IN_BAND, values)
    ahead = _ahead_of_band(sizes, own)
    return _row(board, own, ahead + ahead_in_band + 1, ahead + 1, with_figures=has_figures(board))


def _is_voided(board: Leaderboard, placing: _Stored) -> bool:
    return board.kind is Kind.DAILY and bool(placing.voided)


def _has_closed(board: Leaderboard) -> bool:
    return board.day is not None and timezone.now() >= days.ranking_closes(board.day)


def has_figures(board: Leaderboard) -> bool:
    """One drawing of a table serves every viewer, so it shows only what `sight` gives to all."""
    if board.kind is Kind.DAILY:
        return _has_closed(board)
    return board.ranks_single_wins and board.level != SUM


def _rate(board: Leaderboard, placing: _Stored) -> float | None:
    if board.kind is Kind.SPEED:
        return placing.figures.speed
    return placing.figures.efficiency if board.kind is Kind.EFFICIENCY else None


def _row(
    board: Leaderboard, placing: _Stored, position: int, shared_rank: int, *, with_figures: bool
) -> Row:
    took_part, rate = placing.score == UNRANKED, _rate(board, placing)
    rank = position if board.ranks_single_wins else shared_rank
    return Row(
        position=position,
        rank=None if took_part or _is_voided(board, placing) else rank,
        player_id=placing.player_id,
        name=placing.name,
        private=bool(placing.private),
        value=None if took_part or rate is not None else abs(placing.score),
        achieved_at=placing.achieved_at,
        game_id=placing.game_id,
        detail=placing.detail,
        overdue=placing.detail.get("outcome") == "playing" and _has_closed(board),
        rate=rate,
        figures=placing.figures if with_figures and not (took_part or placing.private) else None,
    )
