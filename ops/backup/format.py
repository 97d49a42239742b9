"""The backup file: a ZIP of `manifest.json` and, for each table, one JSON array a row.

Django's own fixtures would round times to milliseconds, and fit only the code that wrote them.
"""

import base64
import json
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any, TypedDict
from uuid import UUID

from django.db import connection, models
from django.utils.duration import duration_iso_string

from core.private_apis import django_migrations

FORMAT = 1
MANIFEST = "manifest.json"
BATCH = 1000

Migration = tuple[str, str]


class Table(TypedDict):
    columns: list[str]
    rows: int


class Manifest(TypedDict):
    format: int
    made_at: str
    secret_key: str | None
    migrations: list[Migration]
    tables: dict[str, Table]


class BackupError(Exception):
    """The message is one line, for the operator."""


def models_after(migrations: list[Migration]) -> dict[str, type[models.Model]]:
    """Return the models, by table, as they stood with just these migrations applied."""
    if unknown := sorted(set(migrations) - django_migrations.known()):
        raise BackupError(
            f"This data comes from a newer Beaconfield (it has {'.'.join(unknown[0])}): "
            "upgrade first."
        )
    found = django_migrations.models_at(migrations)
    return {m._meta.db_table: m for m in found if m._meta.managed and not m._meta.proxy}


def stored_fields(model: type[models.Model]) -> dict[str, Any]:
    return {f.attname: f for f in model._meta.local_concrete_fields if not f.generated}


def _as_text(value: object) -> str:
    """Spell a value as its field's `to_python` reads it."""
    if isinstance(value, bytes | memoryview):
        return base64.b64encode(value).decode()
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, timedelta):
        return duration_iso_string(value)
    if isinstance(value, Decimal | UUID):
        return str(value)
    raise TypeError(f"A backup cannot hold a {type(value).__name__}.")


def encode_row(values: tuple[Any, ...]) -> bytes:
    return json.dumps(values, default=_as_text, separators=(",", ":")).encode() + b"\n"


def decode_row(line: bytes, fields: list[Any]) -> list[Any]:
    """Return a row's values, ready for this database."""
    return [
        # In a column that allows no NULL, None is JSON's null.
        (field.get_db_prep_save if field.null else field.get_db_prep_value)(
            field.to_python(value), connection
        )
        for field, value in zip(fields, json.loads(line), strict=True)
    ]
