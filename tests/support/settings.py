"""The site's settings for a test run, and for the servers that tests start."""

import atexit
import gc
import os
import shutil
import tempfile

if "BEACONFIELD_TEST_SERVER" not in os.environ:
    gc.set_threshold(20_000)  # At Python's 700, a tenth of pytest's time goes to collecting.
    # Whatever the shell has set, a test run never touches a real site's data.
    kept = ("BEACONFIELD_TEST_", "BEACONFIELD_POSTGRES_BIN", "BEACONFIELD_CHROMIUM")
    for name in list(os.environ):
        if name.startswith(("BEACONFIELD_", "REDIS_URL")) and not name.startswith(kept):
            del os.environ[name]

    from ops.launcher.postgres import installations

    data = os.environ["BEACONFIELD_DATA"] = tempfile.mkdtemp(prefix="beaconfield-test-")
    atexit.register(shutil.rmtree, data, ignore_errors=True)
    os.environ.setdefault("BEACONFIELD_TEST_RUN_FOLDER", data)  # xdist's workers inherit it.
    os.environ["BEACONFIELD_SECRET_KEY"] = "only for tests"
    # Tests win at a machine's speed, knowing the layout. Those of the check turn it on.
    os.environ["BEACONFIELD_FAIR_PLAY"] = "off"
    wanted = os.environ.get("BEACONFIELD_TEST_DATABASE", "").strip().lower()
    if wanted not in ("", "sqlite", "postgres"):
        raise SystemExit(f"BEACONFIELD_TEST_DATABASE must be sqlite or postgres, not {wanted!r}.")
    if wanted == "sqlite" or not (wanted or installations()):
        os.environ["DATABASE_URL"] = f"sqlite:///{data}/test.sqlite3"
    else:
        # The `database_server` fixture starts it and fills in the host.
        os.environ["DATABASE_URL"] = "postgres://beaconfield@:5432/beaconfield"

from config.settings import *  # noqa: F403
from config.settings import DATABASES, MIDDLEWARE
from tests.support import clock_ahead

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

if "BEACONFIELD_TEST_SERVER" in os.environ:
    MIDDLEWARE = ["tests.support.reset.between_tests", *MIDDLEWARE]
    if clock_ahead.VARIABLE in os.environ:
        clock_ahead.follow(os.environ[clock_ahead.VARIABLE])
elif DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, so that servers can share it.
    DATABASES["default"]["TEST"] = {"NAME": DATABASES["default"]["NAME"]}
