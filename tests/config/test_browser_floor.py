"""The linter that keeps pages within what the oldest supported browsers have."""

import re
import shutil
import subprocess

import pytest
from django.conf import settings

from tests.support.sites import missing

pytestmark = pytest.mark.slow

CHECK = settings.BASE_DIR / "scripts" / "browser-floor"
TOO_NEW = [
    ("a.css", "nav:popover-open { top: 0 }", "css.selectors.popover-open"),
    ("a.css", "p:not(:has(a)) { top: 0 }", "css.selectors.has"),
    ("a.css", ":root { --ink: light-dark(#000, #fff) }", "css.types.color.light-dark"),
    ("a.css", "p { & a { top: 0 } }", "css.selectors.nesting"),
    ("a.css", "p { a { top: 0 } }", "nest"),
    ("a.css", "p { color: rgb(from red r g b) }", "relative_syntax"),
    ("a.css", "p { grid-template-rows: subgrid }", "subgrid"),
    ("a.css", "p { height: 1lh }", "css.types.length.lh"),
    ("a.css", "p { user-select: none }", "css.properties.user-select"),
    ("a.css", "@starting-style { p { top: 0 } }", "css.at-rules.starting-style"),
    ("a.css", "@media (scripting: none) { p { top: 0 } }", "css.at-rules.media.scripting"),
    ("a.js", 'const OPEN = "#menu:popover-open, dialog";', "css.selectors.popover-open"),
    ("a.js", "row.closest(`li:has(#${id})`);", "css.selectors.has"),
    ("a.js", 'row.style.color = "light-dark(red, blue)";', "light-dark"),
    ("a.js", "button.ariaPressed = true;", "api.Element.ariaPressed"),
    ("a.js", "update(button, { ariaPressed: true });", "api.Element.ariaPressed"),
    ("a.js", 'target.role === "row";', "api.Element.role"),
    ("a.js", "Object.groupBy(rows, key);", "Object.groupBy"),
    ("a.js", "const { withResolvers } = Promise;", "Promise.withResolvers"),
    ("a.js", "cells.union(others);", "Set.union"),
    ("a.js", "cells.values().map(name);", "Iterator.map"),
    ("a.js", "AbortSignal.any(signals);", "AbortSignal.any"),
    ("a.js", "requestIdleCallback(draw);", "requestIdleCallback"),
    ("a.js", 'box.addEventListener("scrollend", draw);', "scrollend"),
    ("a.js", "const letter = /[a]/v;", "ECMAScript 2023"),
    ("old-browser.js", "const old = true;", "ECMAScript 5"),
    ("a.html", "<nav {% if a > b %}popover{% endif %}>", "global_attributes.popover"),
    ("a.html", '<a hx-target="closest li:has(b)">', "css.selectors.has"),
    ("a.html", "<search>", "html.elements.search"),
]
OLD_ENOUGH = [
    ("a.css", "p:is(a, b) { color: color-mix(in srgb, red, blue); height: 1dvh }"),
    ("a.css", "p { -webkit-user-select: none; user-select: none; text-wrap: balance }"),
    ("a.css", "@supports selector(:has(*)) { p:has(a) { top: 0 } }"),
    ("a.js", 'rows.toReversed().at(-1); game.role; emit("table:state"); "dialog:modal";'),
    ("a.js", "globalThis.requestIdleCallback?.(draw);"),
    ("a.js", "// floor-ignore: tested first.\nrequestIdleCallback(draw);"),
    ("a.html", '<a href="{% url "rooms:open" %}" hx-trigger="table:state from:body">'),
]


def check(folder, samples):
    """Return the exit status, and what was said of each sample."""
    if not shutil.which("npm"):
        missing("npm was not found")
    paths = []
    for number, (name, source, *_) in enumerate(samples):
        paths.append(folder / str(number) / name)
        paths[-1].parent.mkdir()
        paths[-1].write_text(source)
    done = subprocess.run([CHECK / "run", *paths], capture_output=True, text=True)
    print(done.stderr)
    said = ["\n".join(re.findall(rf"{re.escape(str(path))}:(.*)", done.stdout)) for path in paths]
    return done.returncode, said


def test_it_names_what_is_too_new(tmp_path):
    status, said = check(tmp_path, TOO_NEW)
    missed = [one for one, words in zip(TOO_NEW, said, strict=True) if one[2] not in words]
    assert (status, missed) == (1, [])


def test_it_passes_what_is_old_enough_or_guarded(tmp_path):
    assert check(tmp_path, OLD_ENOUGH) == (0, [""] * len(OLD_ENOUGH))


def test_its_lock_file_names_no_registry():
    assert '"resolved"' not in (CHECK / "package-lock.json").read_text()
