"""Themes, settings, motion, overlays and accessibility."""

import pytest
from playwright.sync_api import expect

from tests.browser.helpers.accessibility import assert_accessible
from tests.browser.helpers.pages import next_frame
from tests.browser.helpers.table import (
    PIXEL,
    cell,
    click,
    expect_cell,
    open_game,
    part,
    settled,
    win_by_clicking,
)
from tests.support.waiting import wait_until

ON_THE_BOARD = """async (call) => {
  const { tableOf } = await import(document.querySelector("script[src$='/table.js']").src);
  for (const [method, ...values] of call) tableOf().board[method](...values);
}"""


def floor_is_dark(page):
    next_frame(page)
    return max(page.evaluate(PIXEL, [0.5, 0.5])) < 128


@pytest.mark.parametrize(("phone", "dark"), [(False, False), (True, True)])
def test_axe_finds_nothing_on_the_board_the_guide_or_the_error_pages(new_page, phone, dark):
    page = open_game(new_page, phone=phone, dark=dark, expect_errors="status of 404")
    part(page, "hint").click()
    expect(part(page, "hints")).to_have_text("2")
    assert_accessible(page)
    page.keyboard.press("?")
    assert_accessible(page)
    page.keyboard.press("Escape")
    expect_cell(page, 2, 2, "1")
    click(page, 3, 2)
    expect(part(page, "result")).not_to_be_empty()
    assert_accessible(page)
    for path in ("/?level=hard", "/?width=99", "/guide/", "/offline/", "/nowhere/"):
        page.goto(path)
        assert_accessible(page)


def test_the_board_follows_the_systems_theme_as_it_changes(new_page):
    page = open_game(new_page)
    assert not floor_is_dark(page)
    page.emulate_media(color_scheme="dark")
    wait_until(lambda: floor_is_dark(page), seconds=30)


def test_settings_override_the_theme_the_size_the_layout_and_the_clock(new_page):
    chosen = {"theme": "dark", "cell_size": 48, "hard_layout": "upright", "hide_clock": True}
    page = open_game(new_page, None, level="hard", preferences=chosen)
    expect(page.locator("html")).to_have_css("background-color", "rgb(15, 23, 29)")
    assert cell(page, 0, 0).bounding_box()["width"] == 48
    expect(page.get_by_role("row")).to_have_count(30)
    expect(part(page, "clock")).to_be_hidden()
    assert page.locator(".board-box").evaluate("(box) => box.scrollHeight > box.clientHeight")


@pytest.mark.parametrize("density", [1.25, 3])
def test_the_canvas_has_one_pixel_for_each_of_the_screens(new_page, density):
    canvas = open_game(new_page, device_scale_factor=density).locator(".board canvas")
    shown = canvas.bounding_box()["width"] * density
    assert canvas.evaluate("(canvas) => canvas.width") == pytest.approx(shown, abs=0.1)


@pytest.mark.parametrize("lively", [True, False])
def test_sound_is_opt_in_and_motion_is_opt_out(new_page, lively):
    motion = "no-preference" if lively else "reduce"
    page = open_game(new_page, preferences={"sound": True} if lively else {}, reduced_motion=motion)
    page.evaluate("""() => {
      window.seen = new Set();
      for (const [kind, name] of [[Element, "animate"], [OscillatorNode, "start"]]) {
        const real = kind.prototype[name];
        kind.prototype[name] = function (...values) {
          seen.add(name);
          return real.apply(this, values);
        };
      }
    }""")
    win_by_clicking(page)
    assert page.evaluate("[...seen].sort()") == (["animate", "start"] if lively else [])


def test_odds_cursors_and_eight_seats_colours_are_drawn(new_page):
    page = open_game(new_page)
    seats = [[seat % 4, seat // 4, seat] for seat in range(8)]
    state = {"width": 6, "height": 6, "view": "FFFF##\n" * 2 + "######\n" * 4, "owners": seats}
    odds = [[0, 5, 0.999], [1, 5, 0], [0, 0, 1]]
    page.evaluate(ON_THE_BOARD, [["reset", state], ["setOdds", odds], ["setCursor", 2, [5, 5]]])
    settled(page)
    colours = {tuple(page.evaluate(PIXEL, [x + 0.55, y + 0.45])) for x, y, _ in seats}
    assert len(colours) == 8
    expect(cell(page, 0, 5)).to_have_accessible_name("closed, 99% mine, row 6, column 1")
    expect(cell(page, 1, 5)).to_have_attribute("data-odds", "0")
    covered = "(cell) => parseFloat(getComputedStyle(cell, '::after').height) / cell.offsetHeight"
    assert cell(page, 0, 0).evaluate(covered) < 0.4 < cell(page, 1, 5).evaluate(covered)
    assert page.locator(".board-partner").bounding_box() == cell(page, 5, 5).bounding_box()
