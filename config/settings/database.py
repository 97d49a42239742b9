"""The database."""

from typing import Any

from ops import database_url, environment

# For tools that only read the models. The launcher and `config.asgi` set DATABASE_URL.
_database: dict[str, Any] = database_url.read() or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": ":memory:",
}
if not database_url.is_postgresql(_database):
    _database["OPTIONS"] = {
        # A deferred transaction that starts to write fails at once instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    # Outside a transaction, as in a form's choices, a pooler would fetch from another connection.
    _database.setdefault("DISABLE_SERVER_SIDE_CURSORS", True)
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        # Behind a pooler, a command with no name would inherit a worker's and be taken for one.
        "fallback_application_name": "beaconfield",
        # A database machine that vanishes sends no word, and would be waited for for minutes.
        "tcp_user_timeout": 15_000,
        "keepalives_idle": 10,
        "pool": {
            "min_size": 2,
            # Each of a worker's processes lowers this to its share: see core/db/connections.py.
            "max_size": environment.pool_size(),
            "timeout": 5,
            # The pool doubles its wait between attempts; a short series keeps recovery quick.
            "reconnect_timeout": 2,
        },
        **_database["OPTIONS"],
    }
DATABASES = {"default": _database}
DATABASE_POOL = environment.pool_size()
