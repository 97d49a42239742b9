"""What the board says while its socket is away."""

import json

from playwright.sync_api import expect

from tests.browser.helpers.table import part

# Stands in for the page's timers, to read the wait instead of sitting through it.
RECORD_WAITS = """window.waits = [];
const wait = setTimeout;
window.setTimeout = (call, ms) => {
  if (call.name === "connect") waits.push(ms);
  return wait(call, ms);
};"""


def test_too_many_sockets_is_shown_and_retried_after_the_long_wait(new_page):
    error = {"type": "error", "code": "too_many", "message": "Close some tabs."}
    page = new_page()
    page.add_init_script(RECORD_WAITS)
    page.route_web_socket("**/ws/play/*", lambda socket: socket.send(json.dumps(error)))
    page.goto("/")
    expect(part(page, "link")).to_have_text("Close some tabs.")
    assert min(page.evaluate("waits")) >= 3000


def test_a_site_that_is_down_is_not_blamed_on_a_proxy(new_page, make_site):
    site = make_site()
    page = new_page(site=site, network_errors=True)
    page.goto("/")
    page.wait_for_selector('.table[data-link="open"]')
    site.stop()
    for _ in range(2):
        page.wait_for_event("requestfailed", lambda request: "/ws/play/" in request.url)
    expect(part(page, "link")).to_have_text("Offline. Reconnecting…")
