"""The database."""

from typing import Any

import environ

from config import environment

# Without the launcher there is no database: enough for tools that only read the models.
_database: dict[str, Any] = environ.Env.db_url_config(
    environment.database_url() or "sqlite://:memory:"
)
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # A deferred transaction that starts to write fails at once instead of waiting its turn.
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    _database["ENGINE"] = "config.postgresql"
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        # A database machine that vanishes sends no word, and would be waited for for minutes.
        "tcp_user_timeout": 15_000,
        "keepalives_idle": 10,
        "pool": {
            "min_size": 2,
            # For a worker's pages and move writer, and again for its clerk. Sockets hold none.
            "max_size": environment.pool_size(),
            "timeout": 5,
            # The pool doubles its wait between attempts; a short series keeps recovery quick.
            "reconnect_timeout": 2,
        },
        **_database.get("OPTIONS", {}),
    }
    # `dbshell` looks for a socket's directory only here.
    _database["HOST"] = _database["OPTIONS"].pop("host", _database["HOST"])
DATABASES = {"default": _database}
DATABASE_POOL = environment.pool_size()
