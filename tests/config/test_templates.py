"""Rules that every route and template keeps."""

import re

import pytest
from django.conf import settings
from django.contrib import admin
from django.template import engines
from django.template.loader import render_to_string
from django.urls import URLResolver, get_resolver

from stats.templatetags.stats import profile_url
from tests.games.support import make_player

pytestmark = pytest.mark.either_database

LONGEST_LINE = 120
ROOT = settings.BASE_DIR / "templates"
PAGES = {str(path.relative_to(ROOT)): path.read_text() for path in ROOT.rglob("*.html")}

# An address starts with a variable or a tag, or stays on its page. djLint's rule lets "/" through.
HARD_CODED_LINK = re.compile(
    r"""(?<![\w-])(?:href|src|action|formaction|data-url|hx-(?:get|post))=["'](?![{?#])|next=/|\}\}\w+/"""
)


def routes(resolver):
    for pattern in resolver.url_patterns:
        if not isinstance(pattern, URLResolver):
            yield pattern
        elif pattern.namespace != admin.site.name:  # Django leaves some of its own unnamed.
            yield from routes(pattern)


def lines_that(test):
    assert "base.html" in PAGES
    return [
        f"{name}:{number}"
        for name, source in PAGES.items()
        for number, line in enumerate(source.splitlines(), 1)
        if test(line)
    ]


def test_every_route_has_a_name():
    assert [str(route.pattern) for route in routes(get_resolver()) if not route.name] == []


def test_no_template_has_a_hard_coded_link():
    assert lines_that(HARD_CODED_LINK.search) == []


def test_no_line_of_a_template_is_long():
    assert lines_that(lambda line: len(line) > LONGEST_LINE) == []


def test_every_template_compiles_and_names_only_templates_that_exist():
    named = re.findall(r'(?:include|extends) "([^"]+)"', "".join(PAGES.values()))
    for name in {*PAGES, *named}:
        engines["django"].get_template(name)


def test_every_route_that_a_template_names_exists():
    def names(resolver, prefix=""):
        yield from (prefix + name for name in resolver.reverse_dict if isinstance(name, str))
        for namespace, (_, inner) in resolver.namespace_dict.items():
            yield from names(inner, f"{prefix}{namespace}:")

    used = re.findall(r"""\{% (?:url|nav_link) ["']([^"']+)""", "".join(PAGES.values()))
    assert set(used) - set(names(get_resolver())) == set()


@pytest.mark.parametrize("page", ["500.html", "503.html", "offline.html"])
def test_a_page_for_an_outage_has_its_links_without_a_request_or_a_database(page):
    assert '<a href="/daily/">Daily</a>' in render_to_string(page)


@pytest.mark.parametrize(
    ("name", "address"),
    [
        ("O'Neil", "/players/O%27Neil/"),
        ("Ada L. Jr.", "/players/Ada%20L.%20Jr./"),
        ("李明", "/players/%E6%9D%8E%E6%98%8E/"),
    ],
)
def test_any_name_links_to_its_profile(client, db, name, address):
    client.force_login(make_player(name).user)
    assert profile_url(name) == address
    assert f'href="{address}"' in client.get("/guide/").text
    assert client.get(address).context["player"].name == name


@pytest.mark.parametrize(
    ("path", "current"),
    [
        ("/", ["Play"]),
        ("/races/ladder/", ["Compete", "Races"]),
        ("/tournaments/", ["Compete", "Tournaments"]),
        ("/accounts/settings/", ["Zoë", "Settings"]),
        ("/players/Zoë/games/", ["Zoë", "Profile"]),
    ],
)
def test_the_menu_marks_the_section_that_a_page_is_in(client, db, path, current):
    client.force_login(make_player("Zoë").user)
    header = client.get(path).text.partition("</header>")[0]
    assert re.findall(r'aria-current="\w+">(?:<bdi>)?(\w+)', header) == current
