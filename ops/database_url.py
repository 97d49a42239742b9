"""Reads DATABASE_URL as libpq does, into Django's terms."""

import contextlib
import getpass
import os
import re
from ast import literal_eval
from typing import Any
from urllib.parse import quote, unquote, unquote_to_bytes

import environ
import psycopg
from psycopg.conninfo import conninfo_to_dict

from ops import environment

EXPECTED = "an address like postgres://user:password@host/name"

# As in libpq, the credentials cannot pass a /. Unlike there, they may hold a bare @.
_URL = re.compile(
    r"postgres(?:ql)?://(?:(?P<credentials>[^/@]*(?:@[^/?@]*)*)@)?"
    r"(?P<place>[^?]*)(?:\?(?P<query>.*))?",
    re.IGNORECASE,
)
_FIELDS = {"NAME": "dbname", "USER": "user", "PASSWORD": "password", "HOST": "host", "PORT": "port"}
# What a query may say to Django, and libpq would refuse.
_DJANGO_SETTINGS = {
    "ATOMIC_REQUESTS",
    "AUTOCOMMIT",
    "CONN_HEALTH_CHECKS",
    "CONN_MAX_AGE",
    "DISABLE_SERVER_SIDE_CURSORS",
}
_DJANGO_OPTIONS = {"assume_role", "isolation_level", "pool", "prepare_threshold"}


def _number_if_one(value: str) -> int | str:
    return int(value) if re.fullmatch(r"0|[1-9][0-9]*", value) else value


def _for_libpq(url: re.Match[str], database: dict[str, Any]) -> str:
    """Return the URL with its credentials encoded, and move Django's options to `database`."""
    kept = []
    for pair in filter(None, (url["query"] or "").split("&")):
        key, _, value = map(unquote, pair.partition("="))
        if key.upper() in _DJANGO_SETTINGS:
            database[key.upper()] = value
            with contextlib.suppress(SyntaxError, ValueError):
                database[key.upper()] = literal_eval(value)
        elif key in _DJANGO_OPTIONS:
            database["OPTIONS"][key] = _number_if_one(value)
        else:
            kept.append(pair)
    user, _, password = (url["credentials"] or "").partition(":")
    user, password = (quote(unquote_to_bytes(part), safe="") for part in (user, password))
    return f"postgresql://{user}:{password}@{url['place']}?{'&'.join(kept)}"


def _postgresql(value: str) -> dict[str, Any]:
    database: dict[str, Any] = {"ENGINE": "ops.backends.postgresql", "OPTIONS": {}}
    if url := _URL.fullmatch(value):
        value = _for_libpq(url, database)
    try:
        given = {key: str(found) for key, found in conninfo_to_dict(value).items()}
    except psycopg.ProgrammingError:  # Its message would quote the password.
        raise ValueError from None
    if not all(0 < int(port) < 2**16 for port in given.get("port", "").split(",") if port):
        raise ValueError
    database |= {field: given.pop(key, "") for field, key in _FIELDS.items()}
    database["PORT"] = _number_if_one(database["PORT"])
    database["OPTIONS"] |= {key: _number_if_one(found) for key, found in given.items()}
    if database["NAME"].startswith("/") and not database["HOST"]:  # postgres:////dir/name
        database["HOST"], _, database["NAME"] = database["NAME"].rpartition("/")
    if not database["NAME"]:
        _name_as_libpq_would(database)
    return database


def _name_as_libpq_would(database: dict[str, Any]) -> None:
    """Django insists on a name or a service."""
    if service := database["OPTIONS"].get("service") or os.environ.get("PGSERVICE"):
        database["OPTIONS"]["service"] = service
        return
    user = database["USER"] or os.environ.get("PGUSER")
    database["NAME"] = os.environ.get("PGDATABASE") or user or getpass.getuser()


def _parse(value: str) -> dict[str, Any]:
    scheme, colon, rest = value.partition(":")
    if scheme.lower() == "sqlite":
        return dict(environ.Env.db_url_config(f"sqlite{colon}{rest}"))
    return _postgresql(value) if value else {}


def read() -> dict[str, Any]:
    """Return an entry for Django's DATABASES, which is empty if the variable is unset."""
    return environment.parsed("DATABASE_URL", "", _parse, EXPECTED, secret=True)


def is_postgresql(database: dict[str, Any]) -> bool:
    return database.get("ENGINE") == "ops.backends.postgresql"


def libpq_parameters(database: dict[str, Any]) -> dict[str, Any]:
    options = {key: v for key, v in database["OPTIONS"].items() if key not in _DJANGO_OPTIONS}
    return options | {key: database[field] for field, key in _FIELDS.items() if database[field]}
