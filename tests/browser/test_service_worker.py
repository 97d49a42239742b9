"""What the browser keeps for offline play, and when it shows it."""

from contextlib import closing

import pytest

from games.offline_shell import shell
from tests.browser.helpers.fixtures import NETWORK_ERRORS
from tests.browser.helpers.gateway import CUT, HOLD, Gateway
from tests.games.support import make_player

KEPT = """async () => Promise.all((await caches.keys()).map(async (name) =>
  (await (await caches.open(name)).keys()).map(({ url }) => url.slice(origin.length)).sort()))"""
INSTALL = """async () => {
  await navigator.serviceWorker.register("/service-worker.js");
  await navigator.serviceWorker.ready;
}"""
UPDATE = """async () => {
  const registration = await navigator.serviceWorker.ready;
  await registration.update();
  const worker = registration.installing;
  return new Promise((resolve) => worker.addEventListener("statechange", () => {
    if (["activated", "redundant"].includes(worker.state)) resolve(worker.state);
  }));
}"""

pytestmark = pytest.mark.service_worker


@pytest.fixture
def gateway(site):
    with closing(Gateway(site)) as gateway:
        yield gateway


@pytest.fixture
def page(new_page, gateway):
    """Signed in, after one visit, and with nothing left in the browser's own cache."""
    user = make_player("lovelace").user
    errors = f"{NETWORK_ERRORS}|status of 50[234]"
    page = new_page(site=gateway, user=user, expect_errors=errors)
    page.goto("/guide/")
    page.evaluate(INSTALL)
    page.wait_for_function("() => navigator.serviceWorker.controller")
    forget_downloads(page)
    return page


def forget_downloads(page):
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def is_offline_page(response):
    return response.status == 200 and response.text() == shell().page


def versions_loaded(page, path):
    """Open a page, none of whose static files may fail, and give their fingerprints."""
    requests = []
    page.on("request", lambda request: requests.append(request))
    page.goto(path)
    files = [request for request in requests if "/static/" in request.url]
    assert [file.url for file in files if not (file.response() and file.response().ok)] == []
    return {file.url.split("/")[4] for file in files}


def test_one_visit_keeps_a_whole_offline_page_and_nothing_private(page, gateway):
    assert "lovelace" in page.goto("/accounts/name/").text()
    assert page.evaluate(KEPT) == [sorted(["/offline/", *shell().files])]
    forget_downloads(page)
    gateway.reroute(CUT)
    assert len(versions_loaded(page, "/accounts/name/")) == 1
    for fate in (CUT, 502, 504):
        gateway.reroute(fate)
        assert is_offline_page(page.goto("/accounts/name/"))
    gateway.reroute(503)
    assert page.goto("/accounts/name/").status == 503


def test_a_page_that_keeps_failing_is_not_asked_for_without_end(page, gateway, site):
    gateway.reroute(lambda path: 502 if path == "/guide/" else site)
    page.goto("/guide/")
    look = "setTimeout(() => dispatchEvent(new Event('online')))"
    for _ in range(3):
        with page.expect_navigation():
            page.evaluate(look)
    page.evaluate(look)
    page.wait_for_selector("#offline-notice.back")
    assert not page.locator("main").evaluate("(main) => main.inert")


def test_a_slow_page_is_awaited_while_the_site_is_alive_and_no_longer(page, gateway, site):
    def probes():
        return sum(method == "HEAD" for method, _ in gateway.asked)

    def release_after_three_probes(path):
        if probes() > 3:
            gateway.rerouted.notify_all()
        return HOLD if path == "/guide/" and probes() <= 3 else site

    [worker] = page.context.service_workers
    worker.evaluate("""() => {
      const wait = setTimeout;
      self.setTimeout = (work, ms) => wait(work, self.hurried.includes(ms) ? 50 : ms);
      self.hurried = [SLOW_MS];
    }""")
    gateway.reroute(release_after_three_probes)
    assert "lovelace" in page.goto("/guide/").text()

    worker.evaluate("self.hurried.push(SILENT_MS)")
    gateway.reroute(HOLD)
    assert is_offline_page(page.goto("/accounts/name/"))


def test_an_upgrade_never_mixes_old_and_new_files(page, gateway, site, make_site, tmp_path):
    # First, so that the browser's own look for an update, after a page, is over in time.
    old_files = page.evaluate(KEPT)
    gateway.reroute(CUT)
    [old] = versions_loaded(page, "/")
    (tmp_path / "files").mkdir()
    (tmp_path / "files" / "new.txt").write_text("new")
    upgraded = make_site(
        env={
            "DJANGO_SETTINGS_MODULE": "tests.support.upgraded_settings",
            "BEACONFIELD_TEST_NEW_FILES": str(tmp_path / "files"),
            "BEACONFIELD_DATA": str(tmp_path / "data"),
        }
    )

    def upgrade_but(unlucky, fate):
        # With /healthz down, the offline page stays open.
        def route(path):
            return fate if unlucky in path else CUT if path == "/healthz" else upgraded

        gateway.reroute(route)
        return page.evaluate(UPDATE)

    assert upgrade_but("site.css", CUT) == "redundant"
    assert upgrade_but("/offline/?", site) == "redundant"
    assert page.evaluate(KEPT) == old_files

    assert upgrade_but("/healthz", CUT) == "activated"
    gateway.reroute(CUT)
    forget_downloads(page)
    fetched = "(files) => Promise.all(files.map(async (file) => (await fetch(file)).status))"
    assert set(page.evaluate(fetched, shell().files)) == {200}
    [new] = versions_loaded(page, "/")
    assert new != old
