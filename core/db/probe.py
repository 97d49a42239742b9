"""Finds out whether the database is really away, or its disk really full."""

import asyncio
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import psycopg
from django.conf import settings
from django.db import connection

from core.asyncio_tasks import shared
from core.db.connections import DATABASE_ERRORS, DatabaseFailed
from core.outages import Cause, Unavailable
from core.private_apis.psycopg_connection import ImpatientConnection

T = TypeVar("T")

PROBE_SECONDS = 3
# Whoever has waited this long for the database has it probed.
PATIENCE_SECONDS = 2
# An answer this fresh spares the others who wait a probe of their own.
TRUSTED_SECONDS = 1.5
LEAST_FREE_BYTES = 2**20
# Another machine's disk cannot be measured, so a write that it refused is remembered.
FULL_FOR_SECONDS = 10
# While anyone waits for a database that is away, it is probed more often than this.
SILENT_FOR_SECONDS = 10

_thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="probe")
_full_until = 0.0
_silent_until = 0.0
_answered_at = 0.0
_last_host: dict[str, Any] = {}


class _ProbeConnection(ImpatientConnection):
    seconds = PROBE_SECONDS


def has_no_room(directory: Path) -> bool:
    try:
        return shutil.disk_usage(directory).free < LEAST_FREE_BYTES
    except OSError:
        return False


def disk_is_full() -> bool:
    """Say whether the database has no room to write."""
    database: dict[str, Any] = settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3"):
        files = Path(database["NAME"]).parent
    else:
        files = settings.DATA_DIR / "postgres"  # Only a private cluster is there.
    return time.monotonic() < _full_until or has_no_room(files)


def _postgresql_answers() -> bool:
    """On a new connection: old ones outlive a frozen postmaster, but no more can be made."""
    global _last_host
    # Of several hosts, one that is down would take all the time at every probe.
    host, _last_host = _last_host, {}
    parameters = connection.get_connection_params() | host
    parameters["connect_timeout"] = PROBE_SECONDS
    try:
        with _ProbeConnection.connect(**parameters, autocommit=True) as probe:
            probe.execute("SELECT 1")
            if "," in parameters.get("host", "") or host:
                _last_host = {"host": probe.info.host, "port": probe.info.port}
    except psycopg.OperationalError as error:
        # A server that turns one more client away is there.
        return "too many" in str(error) or "connection slots" in str(error)
    return True


def _database_answers() -> bool:
    if connection.vendor == "postgresql":
        return _postgresql_answers()
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DATABASE_ERRORS:
        return False
    finally:
        connection.close()
    return True


@shared(gap_seconds=0.25)
async def database_answers() -> bool:
    global _answered_at, _silent_until
    asking = asyncio.wrap_future(_thread.submit(_database_answers))
    try:
        answers = await asyncio.wait_for(asking, PROBE_SECONDS)
    except TimeoutError:
        answers = False
    _answered_at = time.monotonic() if answers else 0.0
    _silent_until = 0.0 if answers else time.monotonic() + SILENT_FOR_SECONDS
    return answers


def has_just_failed() -> bool:
    return time.monotonic() < _silent_until


def _cause_of_silence() -> Cause:
    # PostgreSQL stops when it cannot write its log.
    return Cause.DISK if disk_is_full() else Cause.DATABASE


async def diagnose(outage: Unavailable) -> Unavailable:
    """Return the outage with its true cause."""
    global _full_until
    if outage.cause is Cause.DISK:
        _full_until = time.monotonic() + FULL_FOR_SECONDS
    elif isinstance(outage, DatabaseFailed) and (disk_is_full() or not await database_answers()):
        return Unavailable(_cause_of_silence(), outage.detail)
    return outage


async def while_database_answers(work: asyncio.Future[T], *, seconds: float) -> T:
    """Wait for work that needs the database, but not for a database that is away or frozen."""
    deadline = time.monotonic() + seconds
    while not work.done():
        if (left := deadline - time.monotonic()) <= 0:
            raise Unavailable(detail=f"Work waited for {seconds} seconds.")
        await asyncio.wait([work], timeout=min(left, PATIENCE_SECONDS))
        # A crowd that waits would have a connection made several times a second.
        if not work.done() and time.monotonic() - _answered_at > TRUSTED_SECONDS:
            probing: asyncio.Future[Any] = asyncio.ensure_future(database_answers())
            await asyncio.wait([work, probing], return_when=asyncio.FIRST_COMPLETED)
            if not work.done() and not probing.result():
                raise Unavailable(_cause_of_silence())
    return work.result()
