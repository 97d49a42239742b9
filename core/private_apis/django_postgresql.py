"""Django's PostgreSQL backend, with a pool that recovers from a restart in one step.

Subclassing a backend is documented, but its pool and `get_new_connection` are not.
"""

import select
import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base

TRUSTED_SECONDS = 1


def _needs_checking(connection: Any) -> bool:
    """A server that closes a connection makes it readable. One that vanishes says nothing."""
    now = time.monotonic()
    if not connection.closed and now - getattr(connection, "checked_at", 0) < TRUSTED_SECONDS:
        poll = select.poll()
        poll.register(connection, select.POLLIN)
        return bool(poll.poll(0))
    connection.checked_at = now
    return True


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        # CONN_HEALTH_CHECKS finds dead connections one by one and doubles its pause after each,
        # so five of them outlast a request. But if one has died, they all have.
        connection = super().get_new_connection(conn_params)
        if self.pool and _needs_checking(connection):
            try:
                self.pool.check_connection(connection)
            except psycopg.OperationalError:
                self.pool.putconn(connection)
                self.pool.check()
                return super().get_new_connection(conn_params)
        return connection
