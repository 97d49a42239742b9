"""The list of what a browser keeps for offline play is found, never written down."""

import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders
from django.templatetags.static import static

from games import offline_shell
from games.offline_shell import build_shell, shell

FILES = {
    "a/page.js": 'import { b } from "../b/b.js";\nimport "./bare.js";\nimport("./late.js");',
    "a/bare.js": 'const notFiles = ["./missing.js", "../../outside.js", "../b"];',
    "a/late.js": 'new URL("./tile.svg", import.meta.url);',
    "a/tile.svg": "",
    "b/b.js": 'export * from "../a/page.js";',
    "b/look.css": '@import "more.css"; p { background: url("data:,"), url(/elsewhere.png) }',
    "b/more.css": '@font-face { src: url("fonts/face.woff2") }',
    "b/fonts/face.woff2": "",
}


@pytest.fixture
def draw(settings, tmp_path, monkeypatch):
    for name, text in {**FILES, "a/unused.js": ""}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    static("")  # The fingerprint is taken once, and must not be of these files.
    settings.STATICFILES_DIRS = [tmp_path]

    def draw(words=""):
        page = f'<link href="{static("b/look.css")}"><script src="{static("a/page.js")}">{words}'
        monkeypatch.setattr(offline_shell, "render_to_string", lambda *_: page)
        return build_shell()

    return draw


@pytest.mark.parametrize("developing", [False, True])
def test_every_file_that_the_page_leads_to_is_kept(draw, settings, developing):
    settings.DEVELOPING = developing
    assert draw().files == tuple(map(static, sorted(FILES)))


def test_a_changed_template_or_file_makes_a_new_version(draw, tmp_path):
    first = draw().version
    assert draw().version == first
    assert draw("New words").version != first
    (tmp_path / "b/more.css").write_text(FILES["b/more.css"] + " p { top: 0 }")
    assert draw().version != first


def test_the_stepper_is_kept_although_no_page_links_it():
    names = ["stepper.js", "stepper.css", "notes.css", "offline/hint-steps.js"]
    assert {static(f"games/{name}") for name in names} <= set(shell().files)


def test_no_kept_module_computes_what_it_imports():
    scripts = [url.removeprefix(static("")) for url in shell().files if url.endswith(".js")]
    assert scripts
    for name in scripts:
        code = Path(finders.find(name)).read_text()
        assert not re.search(r'\bimport\((?!\s*"[^"]+"\s*\))', code), name


def test_a_worker_gets_the_page_of_its_own_version_only(client):
    version = shell().version
    assert version in client.get("/service-worker.js").text
    assert client.get("/offline/", {"version": version}).text == shell().page
    assert client.get("/offline/", {"version": "earlier"}).status_code == 404
