"""What the launcher would have prepared, for `daphne config.asgi:application` and its like."""

import atexit
import contextlib
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from ops import environment
from ops.launcher import data, first_admin, schema
from ops.launcher.errors import LaunchError

_held = contextlib.ExitStack()


def set_django_up() -> None:
    """Take the database and the secret key from the data directory, unless they are given.

    A program that has read the settings already, or has its own, has made its own arrangements.
    """
    ours = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings") == "config.settings"
    given = environment.text("DATABASE_URL") and environment.text("BEACONFIELD_SECRET_KEY")
    if settings.configured or "config.settings" in sys.modules or given or not ours:
        django.setup(set_prefix=False)
        if settings.DATABASES["default"]["NAME"] == ":memory:":
            print(
                "beaconfield: The database is in memory, and empty. "
                "Set DATABASE_URL and BEACONFIELD_SECRET_KEY, or run `beaconfield`.",
                file=sys.stderr,
            )
        return
    atexit.register(_held.close)
    try:
        _held.enter_context(data.opened(workers=1))
        django.setup(set_prefix=False)
    except (LaunchError, ImproperlyConfigured) as error:
        sys.exit(f"beaconfield: {error}")
    except OSError as error:
        sys.exit(f"beaconfield: Cannot use {error.filename}: {error.strerror}.")
    # On a thread, since some servers import the application from their event loop.
    with ThreadPoolExecutor(1) as thread:
        notes = thread.submit(_prepare).result()
    print(f"Data: {environment.data_directory()}", *notes, sep="\n", file=sys.stderr, flush=True)


def _prepare() -> list[str]:
    schema.migrate()
    notes = first_admin.notes()
    schema.disconnect()
    return notes
