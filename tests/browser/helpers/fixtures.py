"""Chromium, with pages that fail their test on any error."""

import re
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.browser.helpers.find_chromium import installed_chromium
from tests.browser.helpers.slow_link import SlowLink
from tests.support.sites import missing, session_cookies

__all__ = ["browser_problems", "chromium", "link", "new_page", "pytest_runtest_call"]

PATIENCE_MS = 30_000
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
NETWORK_ERRORS = (
    r"net::ERR_|WebSocket|Failed to fetch|fetching the script|htmx:(sendError|afterRequest)"
)
REPORT_VIOLATIONS = """addEventListener("securitypolicyviolation", (event) =>
    console.error(`CSP violation: ${event.violatedDirective} ${event.blockedURI}`))"""


@pytest.fixture(scope="session")
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright's loop runs in this thread, but only while a test waits for the browser.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        path = installed_chromium()
        if not Path(path or playwright.chromium.executable_path).exists():
            missing("browser tests left out: install Chromium, or set BEACONFIELD_CHROMIUM")
        try:
            browser = playwright.chromium.launch(
                executable_path=path, args=["--disable-gpu", "--disable-quic"]
            )
        except Error as error:
            missing(f"Chromium would not start: {error.message.splitlines()[0]}")
        yield browser
        browser.close()


@pytest.fixture
def browser_problems():
    """The console errors, uncaught exceptions and CSP violations that nobody expected."""
    return []


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    problems = item.funcargs.get("browser_problems", [])
    try:
        result = yield
    finally:
        if problems:
            print("The browser reported:", *problems, sep="\n  ")
    if problems:
        pytest.fail("The browser reported:\n" + "\n".join(problems), pytrace=False)
    return result


@pytest.fixture
def new_page(chromium, transactional_db, browser_problems, request):
    """Open a page in a browser profile of its own. Paths given to `goto` are the site's.

    `user` is signed in. `site` defaults to the shared one. `expect_errors` is a pattern for
    errors that the test provokes; `network_errors` expects those of a lost connection.
    Other options go to Playwright's `new_context`. The service worker, which downloads and
    compiles the whole offline page, is installed only in a test marked `service_worker`.
    """
    contexts = []

    def open_page(
        *,
        phone=False,
        dark=False,
        user=None,
        site=None,
        network_errors=False,
        expect_errors=None,
        **options,
    ):
        site = site or request.getfixturevalue("site")
        expected = [p for p in (expect_errors, network_errors and NETWORK_ERRORS) if p]

        def report(problem):
            if not any(re.search(pattern, problem) for pattern in expected):
                browser_problems.append(problem)

        def heard(message):
            if message.type == "error":
                report(f"{message.text} ({message.location['url']})")

        defaults = {"base_url": site.url, "color_scheme": "dark" if dark else "light"}
        if not request.node.get_closest_marker("service_worker"):
            defaults["service_workers"] = "block"
        context = chromium.new_context(**defaults | (PHONE if phone else DESKTOP) | options)
        contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(REPORT_VIOLATIONS)
        context.on("console", heard)
        context.on("weberror", lambda event: report(event.error.stack or event.error.message))
        if user:
            cookies = session_cookies(user).items()
            context.add_cookies([{"name": n, "value": v, "url": site.url} for n, v in cookies])
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def link(site):
    """The site through 150 ms of round trip."""
    with closing(SlowLink(site, round_trip=0.150)) as link:
        yield link
