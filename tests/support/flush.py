"""Empties the test database after a test that commits.

Django's own flush makes new files for every table and every permission again, which takes longer
than most tests do. This one deletes what the test left, and calls Django's only if the test changed
a row that `migrate` made.
"""

import contextlib

from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection, transaction

# Every row that `post_migrate` makes is in these.
SEEDED_APPS = ("auth", "contenttypes")


def _seeded_tables():
    configs = map(apps.get_app_config, SEEDED_APPS)
    return [m._meta.db_table for app in configs for m in app.get_models(include_auto_created=True)]


def _rows(query):
    with connection.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchall() if cursor.description else None


def _seeded_rows():
    return {table: set(_rows(f'SELECT * FROM "{table}"')) for table in _seeded_tables()}


def _listed(tables):
    return ", ".join(f'"{table}"' for table in tables)


class Flusher:
    """Make it while the database is as `migrate` left it."""

    def __init__(self):
        self._seeded = _seeded_rows()

    def flush(self):
        # It can deadlock with a shared site that is still tidying up.
        for _ in range(5):
            with contextlib.suppress(CommandError, OperationalError):
                return self._flush()
            connection.close()
        return self._flush()

    def _flush(self):
        if _seeded_rows() != self._seeded:
            call_command("flush", verbosity=0, interactive=False, reset_sequences=False)
            self._seeded = _seeded_rows()
            return
        tables = set(connection.introspection.django_table_names(only_existing=True))
        tables = sorted(tables - self._seeded.keys())
        postgres = connection.vendor == "postgresql"
        with transaction.atomic():
            if postgres:
                # It waits for a site's open transactions. SQLite's own lock does that.
                _rows(f"LOCK TABLE {_listed(tables)}")
                _rows("SET LOCAL session_replication_role = replica")  # Checks no foreign keys.
            checks = (f"SELECT '{t}' WHERE EXISTS (SELECT 1 FROM \"{t}\")" for t in tables)
            used = [table for (table,) in _rows(" UNION ALL ".join(checks))]
            for table in used:
                _rows(f'DELETE FROM "{table}"')
        if postgres and used:
            # So that the next test's rows lie in the order of their making, as in a new table.
            _rows(f"VACUUM {_listed(used)}")
