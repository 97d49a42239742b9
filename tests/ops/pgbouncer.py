"""PgBouncer in transaction mode, with its defaults otherwise."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from psycopg.conninfo import conninfo_to_dict

from tests.support.sites import missing
from tests.support.waiting import PATIENCE, wait_until

SETTINGS = """
[databases]
site = host={host} dbname={dbname} user={user}
[pgbouncer]
unix_socket_dir = {sockets}
auth_type = any
pool_mode = transaction
default_pool_size = 4
; Harsher than the default, which mostly hands a client the connection that it had before.
server_round_robin = 1
"""


@contextlib.contextmanager
def pooler(database_url, owner):
    """Yield the database's address through a pooler that runs as the (user, group) `owner`."""
    program = shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")
    if not program:
        missing("no PgBouncer was found")
    with tempfile.TemporaryDirectory(dir="/tmp") as sockets:
        settings = Path(sockets, "pgbouncer.ini")
        settings.write_text(SETTINGS.format(sockets=sockets, **conninfo_to_dict(database_url)))
        for path in (sockets, settings):
            os.chown(path, *owner)
        who = {"user": owner[0], "group": owner[1]} if os.geteuid() == 0 else {}
        process = subprocess.Popen([program, settings], **who)
        try:
            wait_until(Path(sockets, ".s.PGSQL.6432").exists)
            yield f"postgres://beaconfield@:6432/site?host={sockets}"
        finally:
            process.kill()
            process.wait(PATIENCE)
