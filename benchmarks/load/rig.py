"""A throwaway site to measure: one worker, on its own PostgreSQL with fsync on."""

import itertools
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import django
from django.conf import settings
from django.db import connection
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.load import cpu
from ops.launcher import data, schema
from ops.launcher.postgres import Postgres
from ops.launcher.supervisor import WORKER_NAME, allow_many_sockets
from tests.support.server import Site

if TYPE_CHECKING:
    from accounts.models import Player


def newest_players(count: int) -> list["Player"]:
    from accounts.models import Player

    return list(Player.objects.select_related("user").order_by("-pk")[:count])


class Rig:
    def __init__(self, site: Site) -> None:
        self.site = site
        self._names = (f"load {number}" for number in itertools.count())

    def restart(self) -> None:
        self.site.stop()
        self.site.start()

    def sign_up(self, count: int) -> list[str]:
        """Make accounts, and return a Cookie header for each."""
        from django.contrib import auth
        from django.contrib.sessions.backends.db import SessionStore
        from django.db import transaction

        from accounts.models import User

        cookies = []
        with transaction.atomic():
            for name in itertools.islice(self._names, count):
                user = User.objects.create(username=name)
                session = SessionStore()
                session[auth.SESSION_KEY] = str(user.pk)
                session[auth.BACKEND_SESSION_KEY] = settings.AUTHENTICATION_BACKENDS[0]
                session[auth.HASH_SESSION_KEY] = user.get_session_auth_hash()
                session.create()
                cookies.append(f"{settings.SESSION_COOKIE_NAME}={session.session_key}")
        return cookies

    async def connect(self, path: str, cookie: str = "") -> ClientConnection:
        return await connect(
            self.site.ws_url + path,
            origin=self.site.url,
            additional_headers={"Cookie": cookie},
            open_timeout=60,
            compression=None,
            ping_interval=None,
            proxy=None,
        )

    def memory_kb(self) -> int:
        """The resident memory of the worker and its helpers."""
        pids = [*self.site.worker_pids(), *self.site.helper_pids()]
        statuses = "".join(Path(f"/proc/{pid}/status").read_text() for pid in pids)
        return sum(map(int, re.findall(r"VmRSS:\s*(\d+)", statuses)))

    def cpu_seconds(self) -> dict[str, float]:
        database = Postgres(Path(self.site.env["BEACONFIELD_DATA"]))
        return {
            "worker_cores": cpu.used_seconds(self.site.worker_pids()[0]),
            "database_cores": cpu.used_seconds(database.pid),
            "stolen_share": cpu.stolen_seconds(),
        }

    def database_connections(self) -> int:
        query = "SELECT count(*) FROM pg_stat_activity WHERE application_name = %s"
        with connection.cursor() as cursor:
            cursor.execute(query, [WORKER_NAME])
            return int(cursor.fetchone()[0])


@contextmanager
def running_site() -> Iterator[Rig]:
    allow_many_sockets()
    with tempfile.TemporaryDirectory(prefix="beaconfield-load-") as directory:
        os.environ.update(
            BEACONFIELD_DATA=directory,
            DATABASE_URL="",
            REDIS_URL="",
            DJANGO_SETTINGS_MODULE="benchmarks.load.settings",
        )
        with data.opened():
            if os.environ["DATABASE_URL"].startswith("sqlite"):
                raise SystemExit("This benchmark needs PostgreSQL's programs.")
            django.setup()
            site = Site(env=dict(os.environ), log=Path(directory, "log"))
            # Bots look their mines up from the event loop; the server must keep Django's guard.
            os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
            try:
                yield Rig(site.start())
            finally:
                site.stop()
                schema.disconnect()
                if '"level": "error"' in site.log:
                    raise SystemExit(f"The site logged errors:\n{site.log[:4000]}")
