"""The data directory: its secret key, and the database that it began with."""

import contextlib
import fcntl
import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote

import psycopg

from core.db.connections import GAME_CONNECTIONS
from ops import database_url, environment
from ops.launcher.daemon import Daemon
from ops.launcher.errors import LaunchError
from ops.launcher.postgres import Postgres, installations
from ops.launcher.redis import Redis

SQLITE_FILE = "beaconfield.sqlite3"
KEY_FILE = "secret-key"


def serving_lock() -> IO[bytes]:
    """Open the file that is locked, in shared mode, while a site runs on this data."""
    run = environment.data_directory() / "run"
    run.mkdir(mode=0o700, exist_ok=True)
    return (run / "serving").open("ab")


def secret_key(data: Path) -> str:
    path = data / KEY_FILE
    if not path.exists():
        # A link appears whole or not at all, and the first of two racing starts wins.
        with tempfile.NamedTemporaryFile("w", dir=data) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            with contextlib.suppress(FileExistsError):
                os.link(draft.name, path)
    if not (key := path.read_text().strip()):
        raise LaunchError(f"{path} is empty: put the key back, or delete the file for a new one.")
    return key


def key_is_kept_in_data() -> bool:
    path = environment.data_directory() / KEY_FILE
    return path.exists() and path.read_text().strip() == environment.text("BEACONFIELD_SECRET_KEY")


def replace_secret_key(key: str) -> None:
    draft = environment.data_directory() / f"{KEY_FILE}.new"
    draft.touch(mode=0o600)
    draft.write_text(key)
    draft.replace(draft.with_suffix(""))


def _check_reachable(database: dict[str, Any]) -> None:
    parameters: dict[str, Any] = {"connect_timeout": 5, **database_url.libpq_parameters(database)}
    try:
        psycopg.connect(**parameters).close()
    except psycopg.OperationalError as error:
        reason = str(error).splitlines()[0].removeprefix("connection failed: ")
        if "@" in database["NAME"]:
            # A bare / has probably cut the password, and the reason would quote its pieces.
            reason = f"its database's name holds an @. {environment.PERCENT_ENCODING}"
        elif "authentication failed" in reason and "%" in environment.text("DATABASE_URL"):
            reason += f". {environment.PERCENT_ENCODING}"
        raise LaunchError(f"Cannot reach the database in DATABASE_URL: {reason}") from None
    except (psycopg.ProgrammingError, UnicodeError):  # The message might quote the password.
        raise LaunchError(f"DATABASE_URL must be {database_url.EXPECTED}.") from None


def _check_owner(data: Path) -> None:
    """Files that root left in somebody else's data would lock their site out."""
    run = data / "run"
    if os.geteuid() == 0 and run.exists() and (owner := run.stat().st_uid) != 0:
        raise LaunchError(f"{data} belongs to user {owner}: run this with sudo -u '#{owner}'.")


def _uses_sqlite(data: Path) -> bool:
    if (data / "postgres").exists():
        return False
    return (data / SQLITE_FILE).exists() or not installations()


@contextlib.contextmanager
def opened(*, workers: int = 0) -> Iterator[list[Daemon]]:
    """Start the private servers that are needed, and put their addresses in the environment.

    A management command has no workers.
    """
    data = environment.data_directory()
    # As root, PostgreSQL's own user may have to pass through.
    data.mkdir(mode=0o700 if os.geteuid() else 0o711, parents=True, exist_ok=True)
    _check_owner(data)
    os.umask(0o077)  # What the site writes is its own.
    if not environment.text("BEACONFIELD_SECRET_KEY"):
        os.environ["BEACONFIELD_SECRET_KEY"] = secret_key(data)
    daemons: list[Daemon] = []
    with contextlib.ExitStack() as stack:

        def use(daemon: Daemon, variable: str) -> None:
            daemons.append(stack.enter_context(daemon))
            os.environ[variable] = daemon.url

        if workers:
            fcntl.flock(stack.enter_context(serving_lock()), fcntl.LOCK_SH)

        if not environment.redis_url():
            redis = Redis(data)
            # A command joins a running site's Redis, so that open pages hear what it changes.
            if workers > 1 or (not workers and redis.state.exists() and redis.is_running()):
                use(redis, "REDIS_URL")

        if database := database_url.read():
            if database_url.is_postgresql(database):
                _check_reachable(database)
        elif _uses_sqlite(data):
            if workers:
                began = (data / SQLITE_FILE).exists()
                why = "this data directory began with it" if began else "no PostgreSQL was found"
                print(f"Using SQLite, because {why}.", file=sys.stderr)
            os.environ["DATABASE_URL"] = f"sqlite:///{quote(str(data / SQLITE_FILE))}"
        else:
            each = environment.pool_size() + GAME_CONNECTIONS
            use(Postgres(data, connections=100 + workers * each), "DATABASE_URL")
        yield daemons
