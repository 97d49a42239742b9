"""A site that any release made is upgraded, and its backup restored, with nothing lost."""

import json
import re
import signal
import subprocess
import urllib.request
from urllib.parse import urlencode

import pytest
from django.db import connection

from tests.games.engine.samples import INPUTS
from tests.games.support import playing
from tests.ops.installation import NO_POSTGRES
from tests.support.server import PROJECT
from tests.support.sites import missing
from tests.support.waiting import PATIENCE

# Add each release's commit here.
RELEASES = ["417ae7e"]

PASSWORD = "Ada’s first password"

# The release runs this, with the test helpers of its own tree.
FILL = """
import json, os, signal
from django.apps import apps
from django.core.management import call_command
from games.engine import Board
from games.engine.log import Entry, Kind
from replays.reviews import review_of
from tests.games import support as games
from tests.replays.support import store
from tests.rooms import support as rooms
from tests.support.sites import session_cookies

ada, grace, guest = games.make_player("Ada"), games.make_player("Gråce"), rooms.make_guest()
ada.user.set_password(os.environ["PASSWORD"])
ada.user.save()
games.win(games.start(ada))
games.lose(games.start(grace))
games.win(games.start(guest, seed=2), hinted=True)
rooms.open_cells(running := games.start(ada, seed=3), 2)
race = rooms.run_race(room := rooms.make_room(grace, guest, name="Friday club"))
games.win(rooms.game_of(race, grace))
games.lose(rooms.game_of(race, guest))
opens = [Entry(Kind.OPEN, *cell) for cell in [(6, 0), (0, 2), (1, 2), (0, 1), (1, 1), (0, 0)]]
review_of(tossed := store(grace, Board.from_text(os.environ["FIFTY_FIFTY"]), opens))
cookies = session_cookies(ada.user)
call_command("backup", os.environ["BACKUP"])

columns = {
    model._meta.label: [field.attname for field in model._meta.concrete_fields]
    for model in apps.get_models(include_auto_created=True)
    if model._meta.label != "core.Job"  # Only a timetable.
}
made = {"columns": columns, "cookies": cookies, "room": room.get_absolute_url()}
made["tossed"] = tossed.get_absolute_url()
print(json.dumps(made | {"game": str(running.pk), "cells": games.winning_cells(running)}))
"""

# Any version runs this. It reads the `columns` that the release had, whatever has been added.
DUMP = """
import json
from django.apps import apps
def spell(value):
    return value.hex() if isinstance(value, bytes | memoryview) else str(value)
tables = {
    label: [
        json.dumps(row, sort_keys=True, default=spell)
        for row in apps.get_model(label)._base_manager.values_list(*names)
    ]
    for label, names in columns.items()
}
print(json.dumps(tables), flush=True)
"""

DIE = "os.kill(os.getpid(), signal.SIGKILL)"


def check_out(commit, folder):
    tree = subprocess.run(["git", "archive", commit], cwd=PROJECT, capture_output=True)
    if tree.returncode:
        missing(f"release {commit} is not in this checkout's history")
    folder.mkdir()
    subprocess.run(["tar", "-x"], input=tree.stdout, cwd=folder, check=True)
    return folder


def lost_rows(site, made, tables):
    found = json.loads(site.python(f"columns = {made['columns']!r}\n{DUMP}"))
    lost = {label: set(rows) - set(found[label]) for label, rows in tables.items()}
    return {label: rows for label, rows in lost.items() if rows}


def signs_in(site, name, password):
    cookies = urllib.request.HTTPCookieProcessor()
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), cookies)
    url = f"{site.url}/accounts/login/"
    page = browser.open(url, timeout=PATIENCE).read().decode()
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
    form = {"login": name, "password": password, "csrfmiddlewaretoken": token}
    landing = browser.open(url, urlencode(form).encode(), timeout=PATIENCE)
    return landing.url != url and name in landing.read().decode()


@pytest.mark.database
@pytest.mark.parametrize("commit", RELEASES)
def test_a_releases_site_is_upgraded_and_its_backup_restored(commit, install, tmp_path):
    private_postgres = connection.vendor == "postgresql"
    env = {} if private_postgres else NO_POSTGRES
    backup = tmp_path / "site.zip"
    release = install("site", env=env, cwd=check_out(commit, tmp_path / "release"))
    given = {"PASSWORD": PASSWORD, "BACKUP": str(backup)}
    given["FIFTY_FIFTY"] = (INPUTS / "dead-fifty-fifty.txt").read_text()
    done = release.run("shell", "--verbosity", "0", "--command", FILL + DUMP + DIE, env=given)
    assert done.returncode == -signal.SIGKILL, done.stderr
    made, tables = map(json.loads, done.stdout.splitlines()[-2:])
    counts = {"accounts.User": 2, "games.Game": 7, "rooms.Room": 1, "replays.StoredReview": 1}
    assert {name: len(tables[name]) for name in counts} == counts
    # Its launcher was killed, so today's finds the database still running.
    assert len(release.private_servers()) == private_postgres

    upgraded, restored = install("site", env=env), install("restored", env=env)
    restored.output("restore", backup)
    for site in (upgraded, restored):
        assert lost_rows(site, made, tables) == {}
        assert site.private_servers() == []
        site.start()
        assert b"Friday club" in site.get(made["room"]).read()
        assert b"no safe move could ever have settled it" in site.get(made["tossed"]).read()
        for board in ("times/?nf=1", "speed/", "efficiency/", "win-streaks/", "mastery/"):
            rows = json.load(site.get(f"/api/v1/leaderboards/{board}"))["rows"]
            assert [row["player"] for row in rows] == ["Ada"], board
        with playing(site, made["cookies"]) as tab:
            assert tab.join(made["game"])["role"] == "player"
            assert [tab.move("open", *cell) for cell in made["cells"]][-1]["end"]
        assert signs_in(site, "Ada", PASSWORD)
        site.stop()
        assert site.output("rebuild_stats").strip() == "Nothing changed."
        assert "Traceback" not in site.log
