"""Tells whether a site on another machine is using the database."""

import time

from django.db import connection, transaction

from ops.launcher.supervisor import WORKER_NAME

# A worker looks for due jobs several times within this.
WATCH_SECONDS = 5

# Another role's times are hidden, so its workers count as active.
_ACTIVITY = """
SELECT coalesce(state <> 'idle' OR state_change > now(), true) FROM pg_stat_activity
WHERE datname = current_database() AND starts_with(application_name, %s)
AND pid <> pg_backend_pid()
"""


def workers_are_active() -> bool:
    """Watch for a worker's query: a pooler's connection keeps the name of whoever last had it."""
    if connection.vendor != "postgresql":
        return False
    deadline = time.monotonic() + WATCH_SECONDS
    # One transaction fixes now(), and keeps us from renaming the connections that we watch.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        pooled = cursor.fetchone()[0] != connection.connection.info.backend_pid
        while time.monotonic() < deadline:
            cursor.execute("SELECT pg_stat_clear_snapshot()")
            cursor.execute(_ACTIVITY, [WORKER_NAME])
            active = [row[0] for row in cursor.fetchall()]
            if any(active):
                return True
            if not active and not pooled:
                break
            time.sleep(0.05)
    return False
