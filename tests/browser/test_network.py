"""Play over a link with 150 ms of round trip, which also fails."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.helpers.pages import next_frame
from tests.browser.helpers.table import (
    cells_with,
    centre_of,
    click,
    expect_cell,
    moves_made,
    open_game,
    part,
    settled,
    stored_game,
    view_of,
)
from tests.games.support import winning_cells


@pytest.fixture
def page(new_page, link):
    return open_game(new_page, site=link, network_errors=True)


def test_presses_and_beacons_show_in_the_next_frame_with_no_answer(page, link):
    link.freeze()
    click(page, 3, 2, "right")
    click(page, 4, 3)
    next_frame(page)
    assert cells_with(page, "[data-state=F]") == {(3, 2)}
    assert cells_with(page, "[data-pressed]") == {(4, 3)}
    assert part(page, "counter").text_content() == "3"
    link.restore()
    expect_cell(page, 4, 3, "4")


def test_ten_moves_a_second_arrive_in_order_and_the_ping_shows(new_page, link):
    page = open_game(new_page, None, level="hard", site=link)
    cells = winning_cells(stored_game(page))[:30]
    for spot in [centre_of(page, *place) for place in cells]:
        page.mouse.click(*spot)
        page.wait_for_timeout(60)
    settled(page)
    played = [(e.x, e.y) for e in stored_game(page).entries()[1:] if e.kind.name == "OPEN"]
    assert played == cells
    expect(part(page, "ping")).to_have_text(re.compile(r"Ping \d{3,} ms"))


def test_a_chord_sent_right_behind_its_beacon_works(page, link):
    link.freeze()
    click(page, 3, 2, "right")
    click(page, 2, 2)
    link.restore()
    expect_cell(page, 3, 3, "2")


def test_moves_right_behind_the_first_click_join_its_game(new_page, link):
    page = new_page(site=link)
    page.goto("/?level=hard")
    settled(page, "ready")
    link.freeze()
    click(page, 0, 0)
    click(page, 29, 15, "right")
    link.restore()
    assert moves_made(page) == ["BEACON"]


def test_offline_the_field_is_veiled_and_the_game_resumes_with_its_lost_moves(page, link):
    link.freeze()
    click(page, 3, 2, "right")
    click(page, 3, 3)
    link.cut()
    expect(part(page, "link")).to_have_text("Offline. Reconnecting…")
    expect_cell(page, 2, 2, "#")
    link.restore()
    expect_cell(page, 3, 3, "2")
    assert moves_made(page) == ["BEACON", "OPEN"]
    expect(part(page, "link")).to_be_empty()


def test_a_link_that_dies_silently_is_found_by_the_heartbeat(page, link):
    link.freeze()
    expect(part(page, "veil")).to_contain_text("Reconnecting")
    link.restore()
    expect_cell(page, 2, 2, "1")


def test_a_reload_keeps_a_beacon_that_was_shown_but_never_answered(page, link):
    link.freeze()
    click(page, 3, 2, "right")
    link.cut()
    page.goto("about:blank")
    link.restore()
    page.goto("/")
    expect_cell(page, 3, 2, "F")
    assert moves_made(page) == ["BEACON"]


def test_a_dropped_broadcast_is_made_good_by_a_snapshot(new_page):
    page = open_game(new_page)
    other = page.context.new_page()

    def lose_the_first_mark(route):
        server, lost = route.connect_to_server(), []

        def relay(message):
            (lost.append if '"mark"' in message and not lost else route.send)(message)

        server.on_message(relay)

    other.route_web_socket(re.compile("/ws/play/"), lose_the_first_mark)
    other.goto("/")
    settled(other)
    click(page, 3, 2, "right")
    click(page, 3, 3)
    expect_cell(other, 3, 3, "2")
    settled(page)
    assert view_of(other) == view_of(page)


@pytest.mark.service_worker
def test_the_site_is_installable_and_its_offline_page_gives_way_by_itself(page, link):
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    page.wait_for_function("() => navigator.serviceWorker.controller")
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert manifest["errors"] == []
    assert manifest["manifest"]["display"] == "kStandalone"
    for icon in page.request.get("/manifest.webmanifest").json()["icons"]:
        assert page.request.get(icon["src"]).headers["content-type"] == "image/png"
    link.cut()
    page.reload()
    expect(page.get_by_text("You are offline, or the site is.")).to_be_visible()
    expect(page.get_by_role("banner")).to_have_css("display", "flex")
    link.restore()
    expect_cell(page, 2, 2, "1")


# As Chrome treats a hidden tab, but at once: a timer that a timer sets waits for a minute.
# The others run 10 times as fast.
THROTTLE = """const set = setTimeout;
let inTimer = false;
window.setInterval = () => 0;
window.setTimeout = (work, ms = 0) => set(() => {
  inTimer = true;
  try { work(); } finally { inTimer = false; }
}, inTimer ? 60000 : ms / 10);"""


def test_the_heartbeat_outlasts_a_hidden_tabs_throttled_timers(new_page):
    page = new_page()
    page.add_init_script(THROTTLE)
    with page.expect_websocket() as opened:
        page.goto("/races/")
    for _ in range(4):
        opened.value.wait_for_event("framesent", lambda frame: "ping" in frame)
