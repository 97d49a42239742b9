"""Writes a backup of one moment, while play goes on."""

import contextlib
import json
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection, transaction
from django.utils import timezone

from core.private_apis import django_migrations
from ops.backup.format import (
    BATCH,
    FORMAT,
    MANIFEST,
    BackupError,
    Manifest,
    Table,
    encode_row,
    models_after,
    stored_fields,
)


@contextlib.contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            # Within a transaction these cursors pass a pooler, and no table need fit in memory.
            usual = connection.settings_dict
            connection.settings_dict = usual | {"DISABLE_SERVER_SIDE_CURSORS": False}
            try:
                yield
            finally:
                connection.settings_dict = usual
        return
    # `atomic` would begin IMMEDIATE, and hold up every move until the end.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _fill(archive: ZipFile, secret_key: str | None) -> Manifest:
    migrations = django_migrations.applied()
    if not migrations:
        raise BackupError("This database is empty. Are BEACONFIELD_DATA and DATABASE_URL right?")
    tables: dict[str, Table] = {}
    for name, model in sorted(models_after(migrations).items()):
        table = tables[name] = {"columns": list(stored_fields(model)), "rows": 0}
        rows = model._base_manager.order_by("pk").values_list(*table["columns"])
        with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
            for row in rows.iterator(BATCH):
                member.write(encode_row(row))
                table["rows"] += 1
    manifest: Manifest = {
        "format": FORMAT,
        "made_at": timezone.now().isoformat(timespec="seconds"),
        "secret_key": secret_key,
        "migrations": migrations,
        "tables": tables,
    }
    archive.writestr(MANIFEST, json.dumps(manifest, indent=1))
    return manifest


def write_backup(*, path: Path, secret_key: str | None) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as scratch:
        draft = Path(scratch, "draft")
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as archive, _snapshot():
                manifest = _fill(archive, secret_key)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    return manifest
