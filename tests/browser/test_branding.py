"""An administrator gives the site its own face, and players meet it."""

import pytest
from playwright.sync_api import expect

from tests.branding.support import FORM, brand, picture
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.fixtures import DESKTOP
from tests.browser.helpers.pages import button, navigate_by, press
from tests.browser.helpers.table import centre_of, click, settled
from tests.moderation.support import make_administrator
from tests.support.waiting import wait_until

NAME = "Beacon Hill School and Sixth Form Centre"
NAVY = "rgb(0, 0, 128)"
OVERLAPS = """() => {
  const boxes = [...document.querySelectorAll(".brand, .site-menu a, .lintel summary")]
    .map((part) => part.getBoundingClientRect()).filter((box) => box.width);
  return boxes.filter((box, n) => box.width < 32 || box.left < boxes[n - 1]?.right - 1).length;
}"""
KEEPS = """async (name) => {
  const newest = (await caches.keys()).at(-1);
  const page = newest && await caches.match("/offline/", { cacheName: newest, ignoreVary: true });
  const { active, installing, waiting } = await navigator.serviceWorker.ready;
  const ready = active.state === "activated" && !installing && !waiting;
  return ready && (await page?.text())?.includes(name);
}"""


def choose_logo(page, data):
    page.set_input_files("#id_logo", {"name": "logo.png", "mimeType": "image/png", "buffer": data})


def test_what_is_saved_in_admin_fits_every_window_and_leaves_the_board_alone(new_page):
    admin = make_administrator("Adele Winterbottom")
    admin.player.preferences = {"skin": "classic"}
    admin.player.save()
    page = new_page(user=admin)
    page.goto(FORM)
    choose_logo(page, bytes(5_000_001))
    expect(page.get_by_text("That file is too large")).to_be_visible()
    expect(page.locator("#id_logo")).to_have_value("")
    choose_logo(page, picture((800, 200)))
    page.get_by_label("Name", exact=True).fill(NAME)
    page.get_by_label("Pick the accent colour").fill("#000080")
    page.get_by_label("Announcement", exact=True).fill("The **beacon** is lit at four.")
    navigate_by(page, "Preview")
    assert_accessible(page)
    navigate_by(page, "Save")
    expect(button(page, "Save")).to_have_css("background-color", NAVY)

    page.goto("/guide/")
    expect(page.locator(".guide")).to_contain_text(f"Can I put {NAME} on my home screen?")
    page.goto("/")
    expect(page.locator(".announcement")).to_contain_text("The beacon is lit")
    assert page.locator(".brand img").evaluate("(logo) => logo.naturalWidth") == 384
    for width in (360, 1024, DESKTOP["viewport"]["width"]):
        page.set_viewport_size({"width": width, "height": 800})
        page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
        assert page.evaluate(OVERLAPS) == 0
    assert_accessible(page)

    click(page, 4, 4)
    settled(page)
    before = centre_of(page, 0, 0)
    with page.expect_response("**/dismiss/"):
        press(page, "Dismiss")
    expect(page.locator(".announcement")).to_be_hidden()
    assert centre_of(page, 0, 0) == before
    page.set_viewport_size({"width": 360, "height": 800})
    page.get_by_role("link", name="Privacy").click()
    expect(page).to_have_title(f"Privacy · {NAME}")
    expect(page.locator(".announcement")).to_have_count(0)
    assert_fits_the_width(page)


@pytest.mark.service_worker
def test_a_change_made_elsewhere_reaches_the_site_and_the_offline_page(new_page, site):
    page = new_page(network_errors=True)
    page.goto("/about/")
    wait_until(lambda: page.evaluate(KEEPS, "Beaconfield"))
    brand(name=NAME, logo=picture(), accent="#000080", announcement="Finals on Friday")
    wait_until(lambda: NAME in site.get("/about/").read().decode())
    page.evaluate("navigator.serviceWorker.ready.then((worker) => worker.update())")
    wait_until(lambda: page.evaluate(KEEPS, NAME))

    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    page.context.set_offline(True)
    page.goto("/offline/")
    expect(page).to_have_title(f"Minesweeper, offline · {NAME}")
    assert page.locator(".brand img").evaluate("(logo) => logo.naturalWidth") == 96
    assert "#000080" in page.evaluate(
        "getComputedStyle(document.body).getPropertyValue('--accent')"
    )
    expect(page.locator(".announcement")).to_have_count(0)
