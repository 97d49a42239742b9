"""Replaces the database with a backup, in one transaction."""

import itertools
import json
import zlib
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, models, transaction

from core.private_apis import django_migrations
from ops.backup.format import (
    BATCH,
    FORMAT,
    MANIFEST,
    BackupError,
    Manifest,
    Migration,
    Table,
    decode_row,
    models_after,
    stored_fields,
)
from ops.launcher.schema import migration_lock

_DAMAGE = (BadZipFile, EOFError, KeyError, TypeError, ValidationError, ValueError, zlib.error)


def _rebuild_schema(migrations: list[Migration]) -> None:
    """Make the tables as they were when the backup was written."""
    present = models_after(django_migrations.applied())
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        for table in (*present, django_migrations.RECORD_TABLE):
            cursor.execute(f"DROP TABLE IF EXISTS {connection.ops.quote_name(table)}{cascade}")
    django_migrations.apply_exactly(migrations)


def _load(archive: ZipFile, model: type[models.Model], table: Table) -> None:
    """Insert with plain SQL, since saving would stamp new times on the rows."""
    fields = [stored_fields(model)[column] for column in table["columns"]]
    name, quote = model._meta.db_table, connection.ops.quote_name
    columns = ", ".join(quote(field.column) for field in fields)
    insert = f"INSERT INTO {quote(name)} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})"
    with archive.open(f"{name}.jsonl") as member, connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {quote(name)}")  # A migration may have added rows.
        while lines := list(itertools.islice(member, BATCH)):
            cursor.executemany(insert, [decode_row(line, fields) for line in lines])
    django_migrations.reset_sequences(model)
    if (found := model._base_manager.count()) != table["rows"]:
        raise ValueError(f"{name} has {found} of its {table['rows']} rows")


def _restore(archive: ZipFile) -> Manifest:
    manifest: Manifest = json.loads(archive.read(MANIFEST))
    if manifest["format"] != FORMAT:
        raise BackupError("This backup comes from a newer Beaconfield: upgrade first.")
    migrations = [(app, name) for app, name in manifest["migrations"]]
    tables = models_after(migrations)
    with migration_lock(), connection.constraint_checks_disabled(), transaction.atomic():
        _rebuild_schema(migrations)
        for name, model in tables.items():
            _load(archive, model, manifest["tables"][name])
        connection.check_constraints()
        call_command("migrate", interactive=False, verbosity=0)
    return manifest


def restore_backup(*, path: Path) -> Manifest:
    """Load the backup, then migrate it to this version. On any failure nothing changes."""
    try:
        with ZipFile(path) as archive:
            return _restore(archive)
    except _DAMAGE as error:
        problem = f"{path} is damaged, or is not a Beaconfield backup ({error})"
    except (DataError, IntegrityError) as error:
        problem = f"This database refused a row of {path} ({str(error).splitlines()[0]})"
    raise BackupError(f"{problem}. Nothing was changed.")
