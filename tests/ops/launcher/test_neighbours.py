"""Sites on one host, each with its own data directory, visited by one browser."""

import json
import re
import shutil
import uuid
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from tests.accounts.support import PASSWORD, twice
from tests.browser.helpers import table
from tests.browser.helpers.accounts import sign_up
from tests.games.support import playing
from tests.ops.installation import NO_POSTGRES, Installation
from tests.support.server import fetch
from tests.support.waiting import PATIENCE

PLAIN = {"guest", "sessionid", "csrftoken", "last_field", "messages"}


class Browser:
    """Keeps cookies by host and not by port, as browsers do."""

    def __init__(self):
        self.jar = CookieJar()
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(self.jar))

    @property
    def cookies(self):
        return {cookie.name: cookie.value for cookie in self.jar}

    def keep_only_plain_cookies(self):
        """Become a browser from before cookies were marked, or a program that knows no others."""
        for name in self.cookies.keys() - PLAIN:
            self.jar.clear("127.0.0.1", "/", name)

    def get(self, site, path="/", data=None):
        return self.opener.open(site.url + path, data, PATIENCE).read().decode()

    def token(self, site):
        return re.search(r'"X-CSRFToken": "(\w+)"', self.get(site))[1]

    def post(self, site, path, token=None, **fields):
        fields["csrfmiddlewaretoken"] = token or self.token(site)
        return self.get(site, path, urlencode(fields).encode())

    def sign_up(self, site):
        name = f"Ana {uuid.uuid4().int % 10**9}"
        self.post(site, "/accounts/signup/", username=name, **twice(PASSWORD))
        return name

    def sign_out(self, site):
        self.post(site, "/accounts/logout/")

    def start(self, site):
        self.get(site)
        with playing(site, self.cookies) as client:
            return client.start(level="hard", style="classic", x=5, y=5)["game"]

    def seen_by(self, site):
        """Return the name and the running game that the site has for this browser."""
        page = self.get(site)
        name = re.search(r'class="own-name"[^>]*><bdi>([^<]+)', page)
        game = json.loads(re.search(r'"game": (null|"[^"]+")', page)[1])
        if game:
            with playing(site, self.cookies) as client:
                assert client.join(game)["role"] == "player"
        return name and name[1], game


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    folder, made = tmp_path_factory.mktemp("neighbours"), []

    def start(name):
        made.append(Installation(folder / name, log=folder / f"{name}.log", env=NO_POSTGRES))
        if not made[-1].data.exists():
            made[-1].migrated()
        return made[-1].start()

    yield start
    for site in made:
        site.clean_up()


@pytest.fixture(scope="module")
def first(serve):
    return serve("first")


@pytest.fixture(scope="module")
def second(serve):
    return serve("second")


@pytest.fixture(scope="module")
def copied(serve, first):
    """A copy of the first site, and the browsers that knew only the first when it was made."""
    browsers = {}
    for kind in ("marked", "unmarked"):
        guest, member = browsers[kind] = Browser(), Browser()
        guest.was = None, guest.start(first)
        member.was = member.sign_up(first), member.start(first)
    first.stop()
    shutil.copytree(first.data, first.data.with_name("copy"), symlinks=True)
    first.start()
    for browser in browsers["unmarked"]:
        browser.keep_only_plain_cookies()
    return serve("copy"), browsers


def test_a_lone_site_sets_the_plain_names(first):
    browser = Browser()
    browser.get(first, "/?level=hard")
    assert browser.cookies.keys() == {"beaconfield", "guest", "csrftoken", "last_field"}
    browser.sign_up(first)
    assert browser.cookies.keys() == {"beaconfield", "sessionid", "csrftoken", "last_field"}


@pytest.mark.parametrize("marked", [True, False], ids=["marked", "unmarked"])
@pytest.mark.parametrize("signed_in", [True, False], ids=["member", "guest"])
def test_nothing_done_on_another_site_touches_the_firsts_cookies(first, second, marked, signed_in):
    browser = Browser()
    name, game = browser.sign_up(first) if signed_in else None, browser.start(first)
    browser.get(first, "/?level=hard")
    if not marked:
        browser.keep_only_plain_cookies()
    before = browser.cookies

    assert '"level": "easy"' in browser.get(second)
    browser.get(second, "/?level=medium")
    other_game, other_name = browser.start(second), browser.sign_up(second)
    assert browser.seen_by(second) == (other_name, other_game)
    browser.sign_out(second)
    assert browser.seen_by(second) == (None, None)

    assert before.items() <= browser.cookies.items()
    assert browser.cookies.keys() & PLAIN <= before.keys()
    assert browser.seen_by(first) == (name, game)


def test_nothing_done_on_the_first_site_touches_the_others(first, second):
    browser = Browser()
    browser.get(first)
    game, open_form = browser.start(second), browser.token(second)
    browser.sign_up(first)
    browser.sign_out(first)
    assert "Your settings are saved" in browser.post(
        second, "/accounts/settings/", open_form, defaults=1
    )
    assert browser.seen_by(second) == (None, game)


@pytest.mark.parametrize("kind", ["marked", "unmarked"])
def test_a_copy_knows_the_originals_visitors_and_then_goes_its_own_way(first, copied, kind):
    copy, browsers = copied
    guest, member = browsers[kind]
    assert (guest.seen_by(copy), member.seen_by(copy)) == (guest.was, member.was)
    name = guest.sign_up(copy)
    member.sign_out(copy)
    assert (guest.seen_by(first), member.seen_by(first)) == (guest.was, member.was)

    guest.sign_up(first)
    guest.sign_out(first)
    assert (guest.seen_by(copy), member.seen_by(copy)) == ((name, guest.was[1]), (None, None))
    assert guest.seen_by(first) == (None, None)


def test_a_site_keeps_its_visitors_on_another_port_and_in_another_directory(serve, first):
    site, alone, aside = serve("here"), Browser(), Browser()
    aside.get(first)
    known = {alone: (alone.sign_up(site), alone.start(site)), aside: (None, aside.start(site))}
    names = {browser: browser.cookies.keys() for browser in known}
    site.stop()
    site = serve("here")
    assert {browser: browser.seen_by(site) for browser in known} == known
    assert {browser: browser.cookies.keys() for browser in known} == names
    site.stop()
    site.data.rename(site.data.with_name("there"))
    site = serve("there")
    assert {browser: browser.seen_by(site) for browser in known} == known


def test_a_program_with_a_lapsed_session_signs_in_again_by_the_plain_names(first):
    program = Browser()
    name = program.sign_up(first)
    fetch(
        f"{first.url}/accounts/logout/",
        data=b"",
        headers={
            "Cookie": "sessionid={sessionid}; csrftoken={csrftoken}".format(**program.cookies),
            "X-CSRFToken": program.cookies["csrftoken"],
        },
    )
    program.jar.clear("127.0.0.1", "/", "csrftoken")
    program.keep_only_plain_cookies()
    assert program.seen_by(first) == (None, None)
    program.keep_only_plain_cookies()
    token = program.cookies["csrftoken"]
    program.post(first, "/accounts/login/", token, login=name, password=PASSWORD)
    program.keep_only_plain_cookies()
    assert program.seen_by(first) == (name, None)


def test_a_form_that_comes_without_cookies_sets_none(second):
    refused = fetch(f"{second.url}/accounts/login/", data=b"a=b")
    assert (refused.status, refused.headers["set-cookie"]) == (403, None)


def test_cookies_that_no_header_could_hold_are_not_copied(second):
    page = second.get("/", cookie=f'sessionid={"a" * 32}; csrftoken="\\000"; guest="\\012"')
    assert page.status == 200


def test_in_chromium_a_guest_plays_on_one_site_and_signs_up_on_the_other(new_page, first, second):
    here = new_page(site=first)
    there, games = here.context.new_page(), {}
    for page, site in ((here, first), (there, second)):
        page.goto(f"{site.url}/?level=hard")
        table.click(page, 5, 5)
        table.settled(page)
        games[page] = page.locator(".table").get_attribute("data-game")
    there.goto(f"{second.url}/accounts/signup/?next=/")
    sign_up(there, "Bea")
    for page, game in games.items():
        page.reload()
        table.settled(page)
        assert page.locator(".table").get_attribute("data-game") == game
    expect(here.locator(".own-name")).to_have_count(0)
