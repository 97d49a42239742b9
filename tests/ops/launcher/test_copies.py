"""A data directory that is copied, moved or restored is a site of its own."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import psycopg
import pytest
import redis

from ops.launcher.postgres import Postgres
from ops.launcher.redis import Redis, find_redis
from tests.support.server import PROJECT
from tests.support.sites import missing
from tests.support.waiting import PATIENCE

pytestmark = pytest.mark.postgres


@pytest.fixture(params=["short", "long " * 20], ids=["sockets inside", "sockets in /tmp"])
def home(request):
    """Under root, PostgreSQL's sockets are in /tmp either way."""
    if not find_redis():
        missing("no Redis or Valkey was found")
    with tempfile.TemporaryDirectory(dir="/tmp") as directory:
        (home := Path(directory, request.param)).mkdir()
        yield home


class Notebook:
    """Both private servers of a data directory, each holding the same note."""

    def __init__(self, data):
        self.servers = self.postgres, self.redis = Postgres(data, durable=False), Redis(data)

    def __enter__(self):
        self.urls = [server.__enter__().url for server in self.servers]
        return self

    def __exit__(self, *exception):
        for server in self.servers:
            server.__exit__()

    def write(self, note):
        with psycopg.connect(self.urls[0]) as database, redis.from_url(self.urls[1]) as cache:
            database.execute(f"CREATE OR REPLACE VIEW note AS SELECT '{note}'::text AS note")
            cache.set("note", note)

    def read(self):
        with psycopg.connect(self.urls[0]) as database, redis.from_url(self.urls[1]) as cache:
            cached = cache.get("note")
            return database.execute("TABLE note").fetchone()[0], cached and cached.decode()

    def pids(self):
        return [server.pid for server in self.servers]


def copy(
    source,
    target,
):
    subprocess.run(["cp", "-a", source, target], check=True)
    return target


def test_a_hot_copy_starts_and_stops_without_touching_the_original(home):
    with Notebook(home / "a") as original:
        original.write("old")
        pids, lock = original.pids(), original.postgres.sockets / ".s.PGSQL.5432.lock"
        locked = lock.read_text()
        with Notebook(copy(home / "a", home / "b")) as other:
            assert other.read() == ("old", None)
            other.write("copy")
            assert original.read() == ("old", "old")
            original.write("new")
            assert other.read() == ("copy", "copy")
        assert original.read() == ("new", "new")
        assert (original.pids(), lock.read_text()) == (pids, locked)


def test_a_copy_of_a_crashed_site_keeps_apart_from_it(home):
    with Notebook(home / "a") as original:
        original.write("old")
        for server in original.servers:
            server.stop(signal.SIGKILL)
        with Notebook(copy(home / "a", home / "b")) as other:
            other.write("copy")
            for server in original.servers:
                server.start()
            assert (original.read(), other.read()) == (("old", None), ("copy", "copy"))


def test_a_cold_copy_starts_though_it_lost_its_links_owners_and_modes(home):
    with Notebook(home / "a") as original:
        original.write("old")
    plain = shutil.copytree(home / "a", home / "b", ignore=shutil.ignore_patterns("sockets"))
    for server in ("postgresql", "redis"):
        (plain / "run" / server / "sockets").mkdir()  # As a tool that follows links leaves it.
    (plain / "postgres").chmod(0o755)
    with Notebook(home / "a") as original, Notebook(copy(home / "a", home / "c")):
        original.write("new")
        with Notebook(plain) as other:
            assert other.read() == ("old", None)


def test_servers_left_running_follow_their_directory_and_not_its_old_name(home):
    leave = "from ops.launcher import postgres, redis; import pathlib, sys\n"
    leave += "data = pathlib.Path(sys.argv[1])\n"
    leave += "postgres.Postgres(data, durable=False).__enter__(); redis.Redis(data).__enter__()"
    subprocess.run([sys.executable, "-c", leave, home / "a"], cwd=PROJECT, check=True)
    (home / "a").rename(home / "b")
    with Notebook(copy(home / "b", home / "a")) as successor:
        successor.write("successor")
        with Notebook(home / "b") as moved:
            moved.write("moved")
        assert not any(server.is_running() for server in moved.servers)
        assert successor.read() == ("successor", "successor")
        assert all(os.getpgid(pid) == pid for pid in successor.pids())


def test_a_running_site_keeps_its_accounts_from_its_copy_and_through_a_move(install):
    original, other, moved = install("original").start(), install("copy"), install("moved")
    copy(original.data, other.data)
    other.start()
    original.add_user("ada")
    assert other.users() == []
    other.stop()
    assert original.get("/healthz").status == 200

    original.data.rename(moved.data)
    assert original.process.wait(PATIENCE) == 1
    assert f"beaconfield: {original.data} was moved or removed" in original.log
    assert moved.private_servers() == []
    assert moved.users() == ["ada"]
