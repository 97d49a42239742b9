"""Brings the database up to date, once, however many processes start together."""

import contextlib
import fcntl
import sys
import time
from collections.abc import Iterator

import psycopg
from django.core.management import call_command
from django.db import connection

MIGRATION_LOCK = int.from_bytes(b"beacon")


@contextlib.contextmanager
def migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with open(f"{connection.settings_dict['NAME']}.lock", "ab") as lock:  # noqa: PTH123
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    # The lock belongs to a transaction, since a pooler would keep a session's after we had gone.
    # It is on a connection of its own, so that each migration can commit.
    with psycopg.connect(**connection.get_connection_params()) as holder:
        holder.isolation_level = psycopg.IsolationLevel.READ_COMMITTED  # Keeps no snapshot.
        # Polled, because a waiting statement would hold up an index that is built concurrently.
        ask = "SELECT 1 WHERE pg_try_advisory_xact_lock(%s)"
        while not holder.execute(ask, [MIGRATION_LOCK]).fetchone():
            holder.rollback()  # A pooler may need the connection for the one who migrates.
            time.sleep(0.2)
        holder.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        yield


def migrate() -> None:
    from core.private_apis import django_migrations  # It needs the apps, and this module does not.

    with migration_lock():
        if django_migrations.is_behind():
            print("Bringing the database up to date.", file=sys.stderr, flush=True)
            call_command("migrate", interactive=False, verbosity=0)


def disconnect() -> None:
    connection.close()
    if hasattr(connection, "close_pool"):
        connection.close_pool()
