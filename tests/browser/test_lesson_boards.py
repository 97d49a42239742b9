"""A lesson's whole board, from a hint to a win and a loss."""

from playwright.sync_api import expect

from tests.browser.helpers.pages import button, press
from tests.browser.helpers.table import (
    click,
    hit_a_mine,
    part,
    settled,
    view_of,
    win_by_clicking,
)


def test_a_whole_board_outlasts_a_reload_and_leads_to_another_and_back_to_its_lesson(new_page):
    page = new_page()
    page.goto("/learn/boards/1-1/")
    click(page, 0, 0)
    settled(page)
    opened = view_of(page)
    page.reload()
    settled(page)
    assert view_of(page) == opened

    part(page, "hint").click()
    stepper = page.locator(".stepper")
    expect(stepper).to_contain_text("The hint opened a safe cell")
    win_by_clicking(page)
    assert stepper.bounding_box()["height"] <= 1  # Or it would lie over the tools.

    press(page, "Another board")
    settled(page, "ready")
    click(page, 4, 4)
    hit_a_mine(page)
    expect(button(page, "Show the proof")).to_be_visible()
    back = page.locator(".result").get_by_role("link", name="Back to the lesson")
    expect(back).to_have_attribute("href", "/learn/one-one/")
