"""The package, installed as a user would install it.

This downloads the libraries, so pytest runs it only when it is named.
"""

import re
import subprocess
import sys
import venv

import pytest
from playwright.sync_api import expect

from tests.support.server import PROJECT

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
PAGES = ("/daily/", "/expedition/", "/races/", "/leaderboards/", "/learn/puzzles/", "/admin/", "/")


def wheel(folder):
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, PROJECT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=PROJECT, text=True)
    return f"git+{PROJECT.as_uri()}@{head.strip()}"


@pytest.mark.parametrize("source", [wheel, git_url])
@pytest.mark.service_worker
def test_the_installed_command_serves_a_game(source, install, new_page, tmp_path):
    venv.create(environment := tmp_path / "environment", symlinks=True)
    pins = PROJECT / "requirements" / "run.txt"
    into = ["--python", environment / "bin" / "python", "install", "--constraint", pins]
    subprocess.run([*PIP, *into, source(tmp_path)], check=True)

    # From a directory with a `config` of its own, which must not be taken for ours.
    (tmp_path / "config.py").write_text("raise SystemExit('the wrong config')")
    site = install(command=[environment / "bin" / "beaconfield"], cwd=tmp_path).start()
    page = new_page(site=site)
    for path in PAGES:
        assert page.goto(path).ok, path

    table = page.locator('.table[data-pending="0"]')
    page.locator('.board [data-x="4"][data-y="4"]').click()
    expect(table).to_have_attribute("data-status", re.compile("playing|won"))
    mines = site.python("print(*(f'{x},{y}' for x, y in Game.objects.get().board.mines))").split()
    avoid = ",".join('[data-x="{}"][data-y="{}"]'.format(*mine.split(",")) for mine in mines)
    safe = page.locator(f'.board [data-state="#"]:not({avoid})')
    while closed := safe.count():
        safe.first.click()
        expect(safe).not_to_have_count(closed)
    expect(table).to_have_attribute("data-status", "won")
    assert site.python("print(Game.objects.get().status)") == "won"

    # The reader of replays is a script in the package, and needs a library of its own.
    game_id = site.python("print(Game.objects.get().pk)")
    replay = page.request.get(f"/games/{game_id}/replay.evf").body()
    read = f"from replays.imports.reading import read_replay; replay = read_replay({replay!r})"
    assert site.python(f"{read}; print(replay.board == Game.objects.get().board)") == "True"
