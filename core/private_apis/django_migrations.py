"""Django's migration machinery.

A backup holds the tables as they stood at its version, and no command gives the models of a past
version, or builds exactly its tables inside one transaction.
"""

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.core.management.color import no_style
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]

RECORD_TABLE = "django_migrations"


def known() -> set[Migration]:
    return set(MigrationLoader(None).graph.nodes)


def applied() -> list[Migration]:
    return sorted(MigrationRecorder(connection).applied_migrations())


def is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def models_at(migrations: list[Migration]) -> list[type[models.Model]]:
    state = MigrationLoader(None).project_state(migrations)
    return list(state.apps.get_models(include_auto_created=True))


def apply_exactly(migrations: list[Migration]) -> None:
    """Build an empty database up to these migrations, and no further."""
    MigrationRecorder(connection).ensure_schema()
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    plan = [step for step in everything if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(migrations, plan=plan)


def reset_sequences(model: type[models.Model]) -> None:
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [model]):
            cursor.execute(statement)


def make_permissions(app_label: str, *, using: str) -> None:
    """Django makes an app's permissions in `post_migrate`, which may not have reached it yet."""
    create_permissions(apps.get_app_config(app_label), verbosity=0, using=using)
