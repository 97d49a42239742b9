from playwright.sync_api import expect

from learn.models import PuzzleRating
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.double_click import double_enter
from tests.browser.helpers.pages import (
    CLIPBOARD,
    assert_never_reloaded,
    button,
    clipboard_text,
    press,
    watch_for_reload,
)
from tests.browser.helpers.table import cell, cells_with, expect_cell
from tests.learn.puzzles.support import LUCKY, MINE, SAFE, shelve

SMALL_PHONE = {"width": 360, "height": 640}


def expect_verdict(page, verdict):
    expect(page.locator(".solving")).to_have_attribute("data-verdict", verdict)


def test_a_guest_misses_is_nudged_solves_and_goes_on_by_touch_and_by_key(new_page):
    shelve([1100, 1150, 1200, 1250, 1300])
    page = new_page(phone=True, viewport=SMALL_PHONE, permissions=CLIPBOARD)
    page.goto("/learn/puzzles/?pattern=1-1")
    press(page, "Beacon")
    cell(page, *MINE).tap()
    expect_cell(page, *MINE, "F")
    press(page, "Beacon")
    cell(page, *LUCKY).tap()
    expect_cell(page, *LUCKY, "*")
    expect(page.locator("#puzzle-rating")).to_have_text(f"{PuzzleRating.objects.get().points}?")

    first = page.url
    page.reload()
    expect_cell(page, *LUCKY, "*")
    press(page, "Try again")
    expect_cell(page, *LUCKY, "#")
    expect_cell(page, *MINE, "F")
    page.evaluate("document.activeElement.blur()")
    page.keyboard.press("h")
    expect(page.locator("[data-highlight=numbers]")).to_have_count(2)
    assert not cells_with(page, "[data-highlight=safe]")
    cell(page, *SAFE).tap()
    expect_verdict(page, "right")
    expect(button(page, "Next puzzle")).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_role("grid")).to_be_in_viewport(ratio=0.99)
    assert_fits_the_width(page)
    assert_accessible(page)
    press(page, "Copy link")
    assert f"{clipboard_text(page)}?pattern=1-1" == first

    watch_for_reload(page)
    page.keyboard.press("n")
    expect_verdict(page, "")
    assert page.url != first
    # The cursor starts in the middle, which is the safe cell.
    page.get_by_role("grid").focus()
    page.keyboard.press("Enter")
    expect_verdict(page, "right")
    page.keyboard.press("n")
    page.keyboard.press("h")
    expect_verdict(page, "nudged")
    button(page, "Show the answer").press("Enter")
    expect_verdict(page, "given")
    expect(button(page, "Next puzzle")).to_be_focused()

    double_enter(page, between=lambda: expect_verdict(page, ""))
    skipped = page.url
    press(page, "Skip")
    expect(page).not_to_have_url(skipped)
    expect_verdict(page, "")
    assert_never_reloaded(page)
    rating = PuzzleRating.objects.get()
    assert (rating.answered, rating.solved) == (2, 1)
