"""Proofs in steps: on a phone's turned board, by touch, key and screen reader."""

import re

from playwright.sync_api import expect

from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.pages import button
from tests.browser.helpers.table import cell, cells_with, click, open_game, part, settled

# The first hint takes the mine at (0, 2) off the 2 at (1, 2), and a 1-2 then proves (0, 3).
CORNER = ["....*", ".....", "*...*", ".*.*."]
WIDE = "\n".join(row.ljust(30, ".") for row in [*CORNER, *[""] * 12])
# What is wrong with where these lie: in the window, whole, and with nothing over them.
COVERED = """(selector) => [...document.querySelectorAll(selector)].filter((element) => {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const corners = [left + 5, right - 5].flatMap((x) => [[x, top + 5], [x, bottom - 5]]);
  return !corners.every((corner) => element.contains(document.elementFromPoint(...corner)));
}).map((element) => element.outerHTML.slice(0, 120))"""
BADGE = """(cell) => {
  const { width, top, right } = getComputedStyle(cell, "::after");
  return [parseFloat(width) / cell.offsetWidth, top, right];
}"""
LABEL = """(element) => getComputedStyle(element, "::after").content"""


def expect_step(page, number, of=4):
    words = page.locator(".stepper").get_by_role("status")
    expect(words).to_contain_text(f"Step {number} of {of}")
    return words


def expect_nothing_covered(page, *selectors):
    for selector in selectors:
        assert page.locator(selector).count(), selector
        try:
            page.wait_for_function(f"(s) => !({COVERED})(s).length", arg=selector, timeout=10_000)
        finally:
            assert page.evaluate(COVERED, selector) == []


def test_a_hint_and_a_loss_are_stepped_through_on_a_phone_with_nothing_covered(new_page):
    page = open_game(new_page, WIDE, phone=True)
    part(page, "hint").tap()
    expect(expect_step(page, 1)).to_contain_text("The hint opened a safe cell")
    expect(cell(page, 0, 3)).to_have_attribute("data-step", "goal opened")
    for number in (2, 3):
        page.locator(".board-box").evaluate("(box) => box.scrollTo(0, 900)")
        button(page, "Next").tap()
        expect_step(page, number)
        expect_nothing_covered(page, "[data-step=lit]", ".stepper", ".table-tools [data-part=hint]")
    assert min(button(page, "Next").bounding_box()[side] for side in ("width", "height")) >= 44

    # The game's left 2 is the upper one on this board.
    words = expect_step(page, 3)
    expect(words).to_contain_text("The upper 2 allows only one mine in the shaded cells")
    expect(words).to_contain_text("Lit: the 2 at row 2, column 14, which needs 1 more mine;")
    expect(words).to_contain_text("Crossed: row 4, column 13.")
    expect(cell(page, 1, 2)).to_have_accessible_name("2, lit, needs 1 more mine, row 2, column 14")
    expect(cell(page, 0, 2)).to_have_attribute("data-step", "earlier")
    assert cells_with(page, "[data-step=shared]") == {(1, 3), (2, 3)}
    assert cells_with(page, "[data-highlight=mines]") == {(0, 2), (3, 3)}
    assert cell(page, 2, 2).evaluate(LABEL) == '"2"'
    share, *corner = cell(page, 2, 2).evaluate(BADGE)
    assert (share < 0.35, corner) == (True, ["0px", "0px"])
    expect_nothing_covered(page, "[data-step]")
    page.evaluate("""async () => {
      const table = document.querySelector("script[src$='games/table.js']").src;
      const { board } = (await import(table)).tableOf();
      board.setCursor(1, [2, 3], "A partner with a long name");
      board.setOdds([[3, 3, 1], [9, 9, 0.5]]);
    }""")
    expect(cell(page, 9, 9)).to_have_attribute("data-odds", "50")
    labelled = cell(page, 9, 9), cell(page, 3, 3), page.locator(".board-partner")
    assert [each.evaluate(LABEL) for each in labelled] == ['"50"', "none", "none"]
    lesson = page.get_by_role("link", name="Lesson: 1-2")
    assert [lesson.get_attribute(name) for name in ("href", "target")] == [
        "/learn/one-two/",
        "_blank",
    ]
    assert_fits_the_width(page)
    assert_accessible(page)

    page.set_viewport_size({"width": 740, "height": 360})
    expect(words).to_contain_text("The left 2 allows only one mine")
    expect_nothing_covered(page, "[data-step]", "[data-stepper=buttons] > [data-stepper=next]")
    page.set_viewport_size({"width": 360, "height": 740})

    page.reload()
    expect_step(page, 1)
    page.get_by_role("grid").focus()
    for key, number in [(".", 2), (".", 3), (",", 2), ("ArrowRight", 2)]:
        page.keyboard.press(key)
        expect_step(page, number)
    page.keyboard.press("p")
    expect(page.locator("[data-highlight]")).to_have_count(0)
    page.keyboard.press("p")
    expect_step(page, 2)
    button(page, "Next").focus()
    page.keyboard.press("End")
    expect(expect_step(page, 4)).to_contain_text("Circled: row 1, column 13.")
    page.keyboard.press("Escape")
    expect(page.locator("[data-highlight]")).to_have_count(0)
    expect(page.get_by_role("grid")).to_be_focused()

    click(page, 0, 2)
    settled(page, "lost")
    expect(button(page, "Show the proof")).to_be_visible()
    tools = "[data-part=restart], .table-tools [data-action=settings]"
    expect_nothing_covered(page, ".table-message", tools, "[data-state=X]")
    button(page, "Show the proof").tap()
    expect(page.locator(".stepper")).to_contain_text(re.compile("Step 1 of"))
    expect_nothing_covered(page, ".stepper", tools, "[data-step=lit]")
    button(page, "Close the proof").tap()
    expect(part(page, "text")).to_contain_text("No guess was needed")


def test_a_hint_is_plain_text_if_the_stepper_cannot_be_loaded(new_page):
    page = open_game(new_page, WIDE, phone=True, network_errors=True, service_workers="block")
    page.route("**/stepper.css", lambda route: route.abort())
    page.reload()
    settled(page)
    part(page, "hint").tap()
    expect(part(page, "text")).to_contain_text("a 1-2 is left")
    assert cells_with(page, "[data-highlight=safe]") == {(0, 3)}
    expect_nothing_covered(page, ".table-message")
