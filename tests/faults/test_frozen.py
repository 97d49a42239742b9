"""Something stops answering without ending, or the disk fills."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from tests.faults.test_faults import hold_still
from tests.games.support import SMALL, make_player, playing, start
from tests.ops.installation import NO_POSTGRES, Installation
from tests.support.server import children
from tests.support.waiting import wait_until


def health(site):
    response = site.get("/healthz")
    return response.status, json.load(response)


@contextlib.contextmanager
def frozen(*pids):
    try:
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGSTOP)
        yield
    finally:
        for pid in pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGCONT)


@pytest.mark.postgres
def test_a_frozen_database_is_told_to_probes_pages_and_players(site, database_server):
    ada = make_player("ada")
    game = start(ada, SMALL)
    with playing(site, ada) as tab:
        tab.join(game)
        with frozen(database_server.pid):
            assert health(site) == (503, {"status": "down", "database": "away"})
            with frozen(*children(database_server.pid, "postgres")):
                move = tab.move("mark", 0, 3, to="beacon")
                assert (move["code"], "database is away" in move["message"]) == (
                    "unavailable",
                    True,
                )
                page = site.get("/")
                assert (page.status, b"database is away" in page.read()) == (503, True)
    wait_until(lambda: health(site)[0] == 200)
    with playing(site, ada) as tab:
        tab.join(game)
        tab.move("mark", 0, 3, to="beacon", id=move["id"])
    assert [entry.move_id for entry in game.entries()].count(move["id"]) == 1


@pytest.mark.either_database
def test_frozen_helpers_are_reported_and_replaced(make_site):
    site = make_site()
    for names in (["games"], ["pages", "boards"]):
        with playing(site) as tab:
            assert tab.start(level="easy", style="no-guess", x=4, y=4)["type"] == "snapshot"
        pids = {pid for name in names for pid in site.helper_pids(name)}
        for pid in pids:
            hold_still(pid)
        assert health(site) == (503, {"status": "down", "database": "ok", "helpers": "away"})
        wait_until(lambda pids=pids: pids.isdisjoint(site.helper_pids()))
        wait_until(lambda: health(site)[0] == 200)
        assert site.get("/").status == 200
    assert "does not answer" in site.log


@pytest.mark.either_database
def test_a_frozen_worker_is_replaced(make_site):
    site = make_site()
    [worker] = site.worker_pids()
    hold_still(worker)
    assert site.get("/").status == 200
    assert f"Worker {worker} does not answer" in site.log


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a process with its parent")
@pytest.mark.either_database
def test_a_frozen_helper_does_not_outlive_a_killed_worker(make_site):
    site = make_site()
    [worker], [helper] = site.worker_pids(), site.helper_pids("games")
    hold_still(helper)
    os.kill(worker, signal.SIGKILL)
    state = ["ps", "-o", "stat=", "-p", str(helper)]
    wait_until(lambda: subprocess.run(state, capture_output=True).stdout[:1] in (b"", b"Z"))


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user may not mount a disk to fill")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    with contextlib.suppress(OSError), (disk / "filler").open("ab", buffering=0) as filler:
        while True:
            filler.write(bytes(2**16))
    assert shutil.disk_usage(disk).free == 0


def test_a_full_disk_is_told_and_a_worker_starts_on_it(small_disk, tmp_path, database_server):
    env = {} if database_server else NO_POSTGRES
    site = Installation(small_disk / "data", env=env, log=tmp_path / "log")
    try:
        cookies = site.start().get("/").headers.get_all("set-cookie")
        guest = dict(cookie.split(";")[0].split("=", 1) for cookie in cookies)
        fill(small_disk)
        [worker] = site.worker_pids()
        for _ in range(2):
            status, report = health(site)
            assert (status, report["status"], report["disk"]) == (503, "down", "full")
            with playing(site, guest) as tab:
                assert "disk is full" in tab.read()["message"]
            with contextlib.suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
            wait_until(lambda: set(site.worker_pids()) - {worker})
        (small_disk / "filler").unlink()
        wait_until(lambda: health(site)[0] == 200)
        with playing(site, guest) as tab:
            assert tab.start(level="easy", x=4, y=4)["type"] == "snapshot"
        assert site.log.count("starting another") == 1
    finally:
        site.clean_up()
