from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from ops.backup.format import BackupError
from ops.backup.write import write_backup
from ops.launcher.data import key_is_kept_in_data


class Command(BaseCommand):
    help = "Write the whole site to one file. The site may keep running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "path",
            nargs="?",
            default=".",
            help="a new file, or a directory for a dated one (default: the current directory)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        path = Path(options["path"])
        if path.is_dir() or str(options["path"]).endswith("/"):
            path /= f"beaconfield-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
        if path.exists():
            raise CommandError(f"{path} already exists: choose another name.")
        # A key that the operator supplies is theirs to keep.
        key = settings.SECRET_KEY if key_is_kept_in_data() else None
        try:
            manifest = write_backup(path=path, secret_key=key)
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        except BackupError as error:
            raise CommandError(error) from None
        rows = sum(table["rows"] for table in manifest["tables"].values())
        self.stdout.write(f"Wrote {rows:,} rows to {path}")
