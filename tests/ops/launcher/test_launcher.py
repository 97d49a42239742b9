"""The one command, on data of its own."""

import contextlib
import json
import os
import pwd
import re
import shutil
import signal
import socket
import sqlite3
import stat
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import psycopg
import pytest

from ops.launcher import data
from ops.launcher.errors import LaunchError
from ops.launcher.postgres import Postgres, installations
from tests.ops.installation import NO_POSTGRES, Installation
from tests.support.server import PROJECT, accepts_connections, fetch, free_port
from tests.support.sites import missing
from tests.support.waiting import PATIENCE, wait_until

AWKWARD_PATH = 'my games, it\'s "é" 100%/' + "deep " * 20 + "down"


@pytest.mark.postgres
def test_the_private_database_keeps_its_rows_through_every_way_of_stopping(install):
    site = install(AWKWARD_PATH, env={"LANG": "", "LC_ALL": ""}).start()
    assert "create the first administrator: beaconfield createsuperuser" in site.log
    assert "Anyone can look and play; sign-up: open" in site.log
    setup = re.search(rf"within an hour: {site.url}(/setup/\w+/)\n", site.log)[1]
    assert site.get(setup).status == 200
    assert f"Beaconfield is at {site.url}/" in site.log
    key = (site.data / "secret-key").read_text()
    assert stat.S_IMODE((site.data / "secret-key").stat().st_mode) == 0o600
    database = Postgres(site.data)
    assert stat.S_IMODE(database.sockets.stat().st_mode) == 0o700
    with psycopg.connect(database.url) as connection:
        asked = ("listen_addresses", "server_encoding", "fsync")
        found = [connection.execute(f"SHOW {name}").fetchone()[0] for name in asked]
    assert found == ["", "UTF8", "on"]

    # A command shares the running site's database, and leaves it running.
    password = {"DJANGO_SUPERUSER_PASSWORD": "a long enough one"}
    site.output("createsuperuser", "--no-input", "--username=ada", "--email=a@b.org", env=password)
    assert database.is_running()
    assert site.get(setup).status == 410

    # The site starts a database that has crashed.
    os.kill(database.pid, signal.SIGKILL)
    wait_until(lambda: "PostgreSQL has stopped; starting it again" in site.log)
    wait_until(lambda: site.get("/healthz").status == 200)

    # With only the launcher killed, its workers free the port and the next start takes over.
    site.process.kill()
    site.process.wait()
    wait_until(lambda: not accepts_connections(site.port))
    assert site.start().get("/healthz").status == 200

    # As after a power cut, everything dies and its lock files stay.
    site.kill()
    database.stop(signal.SIGKILL)
    assert site.start().get("/healthz").status == 200
    assert site.log.count("first administrator") == site.log.count("/setup/") == 1

    os.killpg(site.process.pid, signal.SIGINT)  # Ctrl-C.
    assert site.process.wait(PATIENCE) == 0
    assert site.private_servers() == []
    assert not database.sockets.exists()

    # With the site down, a command starts the database and stops it again.
    assert site.users() == ["ada"]
    assert site.private_servers() == []
    assert (site.data / "secret-key").read_text() == key

    refusal = site.refusal("--port", site.port, env=NO_POSTGRES)
    assert "needs PostgreSQL" in refusal
    assert not list(site.data.glob("*.sqlite3"))


@pytest.mark.postgres
def test_ctrl_c_during_the_first_start_leaves_nothing_in_the_way(install):
    site = install().launch()
    wait_until(lambda: list(site.data.glob("postgres*/PG_VERSION")))
    os.killpg(site.process.pid, signal.SIGINT)
    site.process.wait(PATIENCE)
    assert site.private_servers() == []
    assert "Traceback" not in site.log
    programs = max(installations().items())[1]
    assert site.output("dbshell", "--", "-Atc", "SELECT 6 * 7", env={"PATH": str(programs)}) == "42"


def _as_an_ordinary_user(home):
    """Return how to run the launcher as somebody who cannot read root's files."""
    if os.geteuid() != 0:
        return {}, {}
    nobody = pwd.getpwnam("nobody")
    os.chown(home, nobody.pw_uid, nobody.pw_gid)
    who = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": [], "cwd": home}

    def allowed(test, path):
        return subprocess.run(["test", test, path], **who).returncode == 0

    def readable(directory):
        if allowed("-r", directory):
            return str(directory)
        return str(shutil.copytree(directory, home / directory.name, symlinks=True))

    pythons = [sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)]
    python = next((path for path in pythons if allowed("-x", path)), None)
    if python is None:
        missing("no Python that an ordinary user can run")
    search = os.pathsep.join(map(readable, (PROJECT, Path(sysconfig.get_path("purelib")))))
    return {"PYTHONPATH": search}, who | {"command": [python, "-m", "config"]}


@pytest.mark.postgres
def test_an_ordinary_user_gets_a_database_in_their_own_data_directory(tmp_path):
    with tempfile.TemporaryDirectory(prefix="a b", dir="/tmp") as directory:
        home = Path(directory)
        env, options = _as_an_ordinary_user(home)
        env |= {"HOME": directory, "XDG_DATA_HOME": "", "BEACONFIELD_DATA": ""}
        site = Installation(home, env=env, log=tmp_path / "log", **options)
        try:
            assert json.load(site.start().get("/healthz"))["status"] == "ok"
            [cluster] = home.glob("*/*/beaconfield/postgres")
            site.data = cluster.parent
            assert cluster.stat().st_uid == home.stat().st_uid != 0
            [worker] = site.worker_pids()
            if os.geteuid() == 0:  # Then this user has no right to a higher priority.
                assert os.getpriority(os.PRIO_PROCESS, worker) == os.nice(0)
            site.stop()
            assert site.private_servers() == []
            refusal = site.refusal("--port", site.port, env={"BEACONFIELD_DATA": "/usr/mines"})
            assert "Cannot use /usr/mines" in refusal
        finally:
            site.clean_up()


def test_without_postgresql_sqlite_serves_and_the_directory_keeps_it(install):
    site = install("50% off?", env=NO_POSTGRES).start()
    assert "Using SQLite, because no PostgreSQL was found.\n" in site.log
    site.add_user("ada")
    site.stop()
    later = install("50% off?").start()
    assert "Using SQLite, because this data directory began with it.\n" in later.log
    assert later.users() == ["ada"]
    assert (later.data / "beaconfield.sqlite3").exists()
    assert not (later.data / "postgres").exists()
    with contextlib.closing(sqlite3.connect(later.data / "beaconfield.sqlite3")) as database:
        assert database.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_the_demo_keeps_away_from_the_real_sites_data(install):
    real = {"DATABASE_URL": f"postgres://127.0.0.1:{free_port()}/real"}
    site = install(env=NO_POSTGRES | real, arguments=["demo"]).launch()
    wait_until(lambda: (site.data / "demo" / "beaconfield.sqlite3").exists())
    assert list(site.data.iterdir()) == [site.data / "demo"]


def test_a_taken_port_gets_one_line_before_anything_starts(install):
    site = install()
    with socket.create_server(("127.0.0.1", site.port)):
        assert f"Port {site.port} is already in use" in site.refusal("--port", site.port)
    assert not site.data.exists()


def test_an_unreachable_database_gets_one_line_without_its_password(install):
    url = f"postgres://ada:hunter2@127.0.0.1:{free_port()}/mines"
    refusal = install(env={"DATABASE_URL": url}).refusal("--port", 0)
    assert "Cannot reach the database in DATABASE_URL" in refusal
    assert "refused" in refusal
    assert "hunter2" not in refusal


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://ada:hunter2@localhost/mines"),
        ("DATABASE_URL", "postgres://ada:hunter2@localhost:port/mines"),
        ("REDIS_URL", "localhost:6379"),
        ("BEACONFIELD_TIME_ZONE", "Mars/Olympus"),
        ("BEACONFIELD_URL", "mines.example.org"),
        ("BEACONFIELD_URL", "http://example.org/mines"),
        ("BEACONFIELD_URL", "https://without-a-proxy.example.org"),
        ("BEACONFIELD_TRUSTED_PROXIES", "caddy"),
        ("BEACONFIELD_LOG_LEVEL", "loud"),
    ],
)
def test_a_bad_setting_gets_one_line_that_names_it(install, name, value):
    refusal = install(env=NO_POSTGRES | {name: value}).refusal("check")
    assert name in refusal
    assert "hunter2" not in refusal


def test_root_leaves_another_users_data_alone(tmp_path, monkeypatch):
    (tmp_path / "run").mkdir()
    if os.geteuid() == 0:
        os.chown(tmp_path / "run", 1234, 1234)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    monkeypatch.setenv("BEACONFIELD_DATA", str(tmp_path))
    with pytest.raises(LaunchError, match="belongs to user"), data.opened():
        pass
    assert list(tmp_path.iterdir()) == [tmp_path / "run"]


def test_several_workers_are_refused_where_there_is_no_redis(install):
    refusal = install(env={"PATH": "/nonexistent"}).refusal("--port", 0, "--workers", 2)
    assert "Several workers need Redis or Valkey" in refusal


def test_an_ipv6_address_is_served(install):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("this machine has no IPv6")
    site = install(env=NO_POSTGRES, arguments=["--host", "::1"]).migrated().start()
    assert fetch(f"http://[::1]:{site.port}/healthz").status == 200


@pytest.mark.postgres
def test_machines_that_start_together_migrate_once(install, outside_database):
    sites = [install(name, env={"DATABASE_URL": outside_database}).launch() for name in "abc"]
    for site in sites:
        assert site.start().get("/healthz").status == 200
    assert sum(site.log.count("Bringing the database up to date") for site in sites) == 1
    assert not any((site.data / "postgres").exists() for site in sites)


def test_a_postgresql_that_django_cannot_use_is_passed_over(tmp_path, monkeypatch):
    monkeypatch.setenv("BEACONFIELD_POSTGRES_BIN", str(tmp_path))
    for version, usable in (("13.9", {}), ("18beta1", {18: tmp_path})):
        for program in ("initdb", "postgres"):
            (tmp_path / program).write_text(f"#!/bin/sh\necho postgres '(PostgreSQL)' {version}")
            (tmp_path / program).chmod(0o755)
        assert installations() == usable
