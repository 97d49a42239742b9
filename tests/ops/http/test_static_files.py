from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from ops.http.static_files import collect, fingerprint, without_comments
from tests.support.source import source_files


@pytest.mark.parametrize(
    ("written", "served"),
    [
        ("// why\nif (a) {\n  b(); // and\n}\n", "\nif (a) {\nb(); // and\n}\n"),
        ("  /**\n   * Two lines.\n   */\n  f();", "\n\n\nf();"),
        ("/* a */ b();\n/* c */\n", "/* a */ b();\n\n"),
        ('  get("https://x/*", `${`a  b`}`);', 'get("https://x/*", `${`a  b`}`);'),
        ("say(`one\n  // two`);", "say(`one\n  // two`);"),
    ],
)
def test_served_code_loses_only_indents_and_whole_line_comments(written, served):
    assert without_comments(written) == served


def test_every_apps_code_is_served_without_comments_and_a_librarys_as_it_is(settings, tmp_path):
    settings.STATIC_ROOT = tmp_path / "static"
    collect()
    served = settings.STATIC_ROOT / fingerprint()
    ours = [path for path in source_files(".css", ".js") if "static" in path.parts]
    assert ours
    for path in ours:
        name = path.as_posix().rpartition("/static/")[2]
        assert (served / name).read_text() == without_comments(path.read_text()), name
    theirs = "admin/js/core.js"
    assert (served / theirs).read_bytes() == Path(finders.find(theirs)).read_bytes()
