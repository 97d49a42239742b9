from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import connection

from accounts.models import Player, User
from ops.backup.format import BackupError
from ops.backup.restore import restore_backup
from ops.backup.workers import workers_are_active
from ops.launcher import data
from ops.launcher.daemon import try_lock


def _has_players() -> bool:
    tables = connection.introspection.table_names()
    return any(m._meta.db_table in tables and m.objects.exists() for m in (User, Player))


class Command(BaseCommand):
    help = "Replace the site's data with a backup. Stop the site first."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a file that `backup` wrote")
        parser.add_argument(
            "--replace", action="store_true", help="discard the players that are here now"
        )

    def handle(self, *args: Any, path: Path, replace: bool, **options: Any) -> None:
        with data.serving_lock() as serving:
            if not try_lock(serving) or workers_are_active():
                raise CommandError("The site is running: stop it, on every machine, first.")
            if _has_players() and not replace:
                raise CommandError("This database has players. Add --replace to discard them.")
            try:
                manifest = restore_backup(path=path)
            except OSError as error:
                raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
            except BackupError as error:
                raise CommandError(error) from None
            self._adopt_key(manifest["secret_key"])
        self.stdout.write(f"Restored the site as it was at {manifest['made_at']}.")

    def _adopt_key(self, key: str | None) -> None:
        if key and data.key_is_kept_in_data():
            data.replace_secret_key(key)
        elif key and key != settings.SECRET_KEY:
            self.stderr.write(
                "BEACONFIELD_SECRET_KEY is not the backup's key, so everyone must sign in again. "
                "The old key is in the backup's manifest.json."
            )
        elif data.key_is_kept_in_data():
            self.stderr.write(
                "That site had its own BEACONFIELD_SECRET_KEY. Set it here too, "
                "or everyone must sign in again."
            )
