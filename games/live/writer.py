"""Commits moves. All that wait, from any games, share one statement and one commit."""

import asyncio
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import NamedTuple
from uuid import UUID

import orjson
from django.db import connection, transaction
from prometheus_client import Counter, Summary

from core.asyncio_tasks import spawn
from core.db import probe
from core.db.connections import DATABASE_ERRORS, UNAVAILABLE, as_outage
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
_next_commit_at = 0.0


class _Batch:
    """Takes moves until the writer's thread comes to it, so no commit waits for a busy loop."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._lock = threading.Lock()
        self._closed = False
        self._moves: dict[tuple[str, int], tuple[Row, asyncio.Future[bool]]] = {}

    def add(self, row: Row, committed: asyncio.Future[bool]) -> bool:
        """Return False if it is too late for this batch."""
        with self._lock:
            if self._closed:
                return False
            if self._moves.setdefault((row.game, row.number), (row, committed))[1] is not committed:
                committed.set_result(False)
            return True

    def start(self) -> None:
        spawn(self._watch(_thread.submit(self._commit)))

    def _close(self) -> list[Row]:
        with self._lock:
            self._closed = True
        return [row for row, _ in self._moves.values()]

    def _commit(self) -> None:
        global _next_commit_at
        if (pause := _next_commit_at - time.monotonic()) > 0:
            time.sleep(pause)
        rows = self._close()
        if len(rows) > 1:
            _next_commit_at = time.monotonic() + SHARED_COMMIT_SECONDS
        with _commit_seconds.time():
            stored = _insert_on_own_connection(rows)
        self._loop.call_soon_threadsafe(self._answer, stored)

    def _answer(self, stored: set[tuple[str, int]]) -> None:
        _moves.inc(len(stored))
        for key, (_, committed) in self._moves.items():
            if not committed.done():
                committed.set_result(key in stored)

    async def _watch(self, writing: Future[None]) -> None:
        """Rows that go in after their wait was given up are found when their game is next read."""
        work = asyncio.wrap_future(writing)
        try:
            await probe.while_database_answers(work, seconds=LONGEST_WAIT_SECONDS)
        except Exception as error:
            work.cancel()
            self._close()
            if isinstance(error, UNAVAILABLE):
                error = await probe.diagnose(as_outage(error))
            for _, committed in self._moves.values():
                if not committed.done():
                    committed.set_exception(error)


_batch: _Batch | None = None


def write(game_id: UUID, number: int, entry: Entry) -> asyncio.Future[bool]:
    """Resolve to True once the move is committed, or to False if its number is not free."""
    global _batch
    committed: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
    row = Row(game_id.hex, number, entry)
    if not (_batch and _batch.add(row, committed)):
        _batch = _Batch()
        _batch.add(row, committed)
        _batch.start()
    return committed
