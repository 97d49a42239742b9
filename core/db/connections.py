"""Database connections in processes that serve: few of them, and no endless wait on one."""

import sqlite3
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import psycopg
from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections, connection

from core.outages import Cause, Unavailable
from core.private_apis.psycopg_connection import QUERY_SECONDS, ImpatientConnection

P = ParamSpec("P")
T = TypeVar("T")

DATABASE_ERRORS = (OperationalError, InterfaceError)
UNAVAILABLE = (Unavailable, *DATABASE_ERRORS)
"""Failures that are nobody's mistake, and that a later try may not meet."""

GAME_CONNECTIONS = 8
# The move writer's, and the one with which the database's health is checked.
WORKER_CONNECTIONS = 2


class DatabaseFailed(Unavailable):
    """A lock, a cut connection and a dead server look alike, until `core.db.probe` has looked."""


def page_connections() -> int:
    """Return what is left for pages of the connections that the operator allows a worker."""
    return int(settings.DATABASE_POOL) - WORKER_CONNECTIONS


def limit_connections(most: int, *, query_seconds: float = QUERY_SECONDS) -> None:
    """Call it before the first query. Commands do not: a migration may take any time."""
    ImpatientConnection.seconds = query_seconds
    database: dict[str, Any] = settings.DATABASES["default"]
    if pool := database["OPTIONS"].get("pool"):
        pool.update(min_size=1, max_size=most, connection_class=ImpatientConnection)


def connection_counts() -> dict[str, int]:
    if not (pool := getattr(connection, "pool", None)) or pool.closed:
        return {}
    stats = pool.get_stats()
    return {
        "busy": stats["pool_size"] - stats["pool_available"],
        "idle": stats["pool_available"],
        "waiting": stats["requests_waiting"],
    }


def as_outage(error: Exception) -> Unavailable:
    if isinstance(error, Unavailable):
        return error
    driver = error.__cause__
    full = isinstance(driver, psycopg.errors.DiskFull) or (
        getattr(driver, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
    )
    return DatabaseFailed(Cause.DISK if full else Cause.BUSY, str(error).partition("\n")[0])


def releasing_connection(work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
    """Call `work`, then hand this thread's connection back, as the end of a request does."""
    try:
        return work(*args, **kwargs)
    except DATABASE_ERRORS as error:
        raise as_outage(error) from error
    finally:
        close_old_connections()
