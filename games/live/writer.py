"""Commits moves. All that wait, from any games, share one statement and one commit."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple
from uuid import UUID

import orjson
from django.db import connection, transaction
from prometheus_client import Counter, Summary

from core import probe
from core.database import DATABASE_ERRORS, UNAVAILABLE, as_outage
from core.tasks import spawn
from games.engine.log import Entry

# A commit costs about the same whatever it holds, so while games share them they are spaced out.
SHARED_COMMIT_SECONDS = 0.008
# After this, a commit is tried once more on a new connection.
COMMIT_SECONDS = 5
LONGEST_WAIT_SECONDS = 25

_INSERT = f"INSERT INTO games_move (game_id, number, {', '.join(Entry._fields)})"

# A finished game's rows are gone, so its key alone would let a stale worker add to it. The lock
# keeps a game from finishing under the insert. One that is finishing is skipped, not waited for,
# and the order keeps two workers from waiting for each other.
_POSTGRESQL = f"""
{_INSERT}
SELECT game.id, {", ".join(f"(move->>{i})::bigint" for i in range(1, len(Entry._fields) + 2))}
FROM json_array_elements(%s::json) AS move,
LATERAL (
    SELECT id FROM games_game WHERE id = (move->>0)::uuid AND status || '' = 'playing'
    FOR KEY SHARE SKIP LOCKED
) AS game
ORDER BY game.id
ON CONFLICT DO NOTHING
RETURNING replace(game_id::text, '-', ''), number
"""

_SQLITE = f"""
{_INSERT}
SELECT id, {", ".join(["%s"] * (len(Entry._fields) + 1))}
FROM games_game WHERE id = %s AND status = 'playing'
ON CONFLICT DO NOTHING
"""


class Row(NamedTuple):
    game: str
    number: int
    entry: Entry


def insert_moves(rows: list[Row]) -> set[tuple[str, int]]:
    """Commit the rows, at most one for each game, and return the keys of those that went in."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            batch = orjson.dumps([(row.game, row.number, *row.entry) for row in rows])
            cursor.execute(_POSTGRESQL, [batch.decode()])
            return set(cursor.fetchall())
        stored = set()
        with transaction.atomic():
            for row in rows:
                cursor.execute(_SQLITE, [row.number, *row.entry, row.game])
                if cursor.rowcount:
                    stored.add((row.game, row.number))
        return stored


def _insert_on_own_connection(rows: list[Row]) -> set[tuple[str, int]]:
    try:
        return insert_moves(rows)
    except DATABASE_ERRORS:
        # It may have died while idle. If the rows did go in, they now conflict, which is safe.
        connection.close()
        return insert_moves(rows)


_moves = Counter("beaconfield_moves", "Moves committed by the shared writer.")
_commit_seconds = Summary("beaconfield_move_commit_seconds", "Time taken by a shared commit.")
_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="move-writer")
_waiting: dict[tuple[str, int], tuple[Row, asyncio.Future[bool]]] = {}
_writing = False


def write(game_id: UUID, number: int, entry: Entry) -> asyncio.Future[bool]:
    """Resolve to True once the move is committed, or to False if its number is not free."""
    global _writing
    committed: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
    key = game_id.hex, number
    if key in _waiting:
        committed.set_result(False)
        return committed
    _waiting[key] = Row(*key, entry), committed
    if not _writing:
        _writing = True
        spawn(_write_while_any_wait())
    return committed


async def _write_while_any_wait() -> None:
    global _writing
    try:
        while _waiting:
            shared, next_at = len(_waiting) > 1, time.monotonic() + SHARED_COMMIT_SECONDS
            await _write_batch()
            if shared:
                await asyncio.sleep(next_at - time.monotonic())
    finally:
        _writing = False


async def _commit(rows: list[Row]) -> set[tuple[str, int]]:
    """Rows that go in after their wait was given up are found at the next reading of their game."""
    writing = asyncio.wrap_future(_thread.submit(_insert_on_own_connection, rows))
    try:
        return await probe.while_database_answers(writing, seconds=LONGEST_WAIT_SECONDS)
    except UNAVAILABLE as error:
        writing.cancel()
        raise await probe.diagnose(as_outage(error)) from None


async def _write_batch() -> None:
    batch = _waiting.copy()
    _waiting.clear()
    rows = [row for row, _ in batch.values()]
    try:
        with _commit_seconds.time():
            stored = await _commit(rows)
    except Exception as error:
        for _, committed in batch.values():
            if not committed.done():
                committed.set_exception(error)
    else:
        _moves.inc(len(stored))
        for key, (_, committed) in batch.items():
            if not committed.done():
                committed.set_result(key in stored)
