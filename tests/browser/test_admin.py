"""Admin's index and lists, and the count of waiting cases in the site's header."""

from playwright.sync_api import expect

from moderation import cases
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.test_header import NARROWEST_WITHOUT_A_MENU_BUTTON
from tests.games.support import make_player, start, win
from tests.moderation.support import make_administrator

HEADER_LINKS_OVERLAP = """() => {
  const boxes = [...document.querySelectorAll(".brand, .site-menu a, .lintel summary")]
    .map((link) => link.getBoundingClientRect()).filter((box) => box.width);
  return boxes.some((box, place) => place && box.left < boxes[place - 1].right - 1);
}"""


def test_an_administrator_is_led_from_a_phones_header_to_the_queue_and_the_index(new_page):
    game = win(start(make_player("Ada")))
    page = new_page(user=make_administrator("W" * 20), phone=True, dark=True)
    page.goto("/guide/")
    mark = page.locator("#cases-mark b")
    expect(mark).to_have_count(0)
    cases.report(thing=game, reporter=make_player("Bob"), text="")
    page.locator(".inbox summary").tap()  # Opening it refreshes, as every second minute does.
    expect(mark).to_have_text("1")
    expect(mark).to_be_in_viewport()

    page.get_by_text("Menu", exact=True).press("Enter")
    page.get_by_role("link", name="1 case waiting").tap()
    expect(page.get_by_role("heading", name="Cases")).to_be_visible()
    assert_accessible(page)
    assert_fits_the_width(page)

    page.get_by_text("Admin pages").tap()
    page.get_by_role("link", name="Overview").tap()
    expect(page.locator("#health")).to_contain_text("1 serving on this machine")
    expect(page.locator("#health")).to_contain_text("helper processes all answer")
    page.get_by_text("What is counted").tap()
    assert_accessible(page)
    assert_fits_the_width(page)

    page.set_viewport_size(NARROWEST_WITHOUT_A_MENU_BUTTON)
    page.emulate_media(color_scheme="light")
    expect(mark).to_be_hidden()
    expect(page.get_by_role("banner").get_by_role("link", name="1 case waiting")).to_be_visible()
    assert not page.evaluate(HEADER_LINKS_OVERLAP)
    assert_accessible(page)
    assert_fits_the_width(page)
