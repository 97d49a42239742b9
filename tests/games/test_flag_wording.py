"""Classic says "flag" only inside `data-words`, so each new "beacon" needs a look."""

import ast
import re
from html.parser import HTMLParser

import pytest
from django.conf import settings

ROOT = settings.BASE_DIR
APPS = (
    *("accounts", "branding", "core", "games", "invitations", "learn"),
    *("moderation", "replays", "rooms", "roster", "stats", "tournaments"),
)
WORD = re.compile(r"\bbeacons?\b", re.IGNORECASE)
# The bare word in lower case is a name in the protocol or in the code.
PROSE = re.compile(r"\bBeacons?\b|\s[Bb]eacons?\b|\bbeacons?\s")
VOID_TAGS = {"br", "hr", "img", "input", "link", "meta"}

# Each is shown only inside `data-words`, as tests/browser/test_classic_skin.py sees.
SHOWN_INSIDE = {
    "accounts/preferences/forms.py",
    "accounts/preferences/keys.py",
    "games/engine/hints.py",
    "games/lessons.py",
    "games/static/games/actions.js",
    "games/static/games/offline/hint.js",
    "games/static/games/offline/messages.js",
    "games/static/games/proofs.js",
    "games/static/games/surface.js",
    "learn/course/judging.py",
    "learn/course/lessons.py",
    "learn/engine/lessons/explaining.py",
    "replays/moments.py",
    "replays/script.py",
    "replays/static/replays/player.js",
    "templates/guide/_controls.html",
    "templates/guide/_patterns.html",
    "templates/guide/_questions.html",
    "templates/guide/_rules.html",
}
NEVER_SHOWN = {"rooms/models.py", "rooms/migrations/0001_initial.py"}


class UnmarkedText(HTMLParser):
    def __init__(self):
        super().__init__()
        self.marked, self.found = [False], []

    def handle_starttag(self, tag, attrs):
        marked = self.marked[-1] or "data-words" in dict(attrs)
        if not marked:
            self.found += (value for name, value in attrs if name in ("title", "aria-label"))
        if tag not in VOID_TAGS:
            self.marked.append(marked)

    def handle_endtag(self, tag):
        if tag not in VOID_TAGS and len(self.marked) > 1:
            self.marked.pop()

    def handle_data(self, data):
        if not self.marked[-1]:
            self.found.append(data)


def template_says_it(source):
    tags = re.findall(r"\{[{%].*?[%}]\}", source)
    quoted = [text for tag in tags for text in re.findall(r'"([^"]*)"', tag)]
    parser = UnmarkedText()
    parser.feed(re.sub(r"\{[{%#].*?[#%}]\}", " ", source))
    parser.close()
    return any(WORD.search(text or "") for text in parser.found) or any(map(PROSE.search, quoted))


def python_says_it(source):
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    values = (n.value for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
    return any(isinstance(value, str) and PROSE.search(value) for value in values)


def script_says_it(source):
    code = re.sub(r"(?m)^\s*(//|/?\*).*$|\$\{.*?\}", "", source)
    return any(map(PROSE.search, re.findall(r'"[^"\n]*"|`[^`]*`', code)))


READERS = {".html": template_says_it, ".py": python_says_it, ".js": script_says_it}


def test_no_file_says_beacon_where_classic_would_not_change_it():
    paths = [path for top in (*APPS, "templates") for path in (ROOT / top).rglob("*.*")]
    sources = {path: path.read_text() for path in paths if path.suffix in READERS}
    saying = {
        str(path.relative_to(ROOT))
        for path, source in sources.items()
        if WORD.search(source) and READERS[path.suffix](source)
    }
    assert saying == SHOWN_INSIDE | NEVER_SHOWN


@pytest.mark.parametrize(
    ("suffix", "stray", "harmless"),
    [
        (".html", "<p data-words>A</p> beacon{{ n|pluralize }}", "<p data-words><b>Beacon</b></p>"),
        (".html", '<a title="No beacons">', '{% icon "beacon" %} Beaconfield'),
        (".py", 'say(f"{n} beacons")', '"""A beacon."""\nsend("beacon")'),
        (".js", "say(`${n} beacons`);", '// "A beacon"\nsend("beacon");'),
    ],
)
def test_a_stray_is_told_from_a_harmless_use(suffix, stray, harmless):
    assert READERS[suffix](stray)
    assert not READERS[suffix](harmless)
