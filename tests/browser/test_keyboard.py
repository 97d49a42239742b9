from playwright.sync_api import expect

from games.models import Game
from tests.browser.helpers.pages import next_frame
from tests.browser.helpers.table import (
    expect_cell,
    moves_made,
    open_game,
    part,
    settled,
    stored_game,
)
from tests.games.support import winning_cells


def current(page):
    next_frame(page)
    return page.locator("#" + page.get_by_role("grid").get_attribute("aria-activedescendant"))


def walk_to(page, x, y):
    here = current(page)
    across, down = x - int(here.get_attribute("data-x")), y - int(here.get_attribute("data-y"))
    keys = ["ArrowRight"] * across + ["ArrowLeft"] * -across
    for key in keys + ["ArrowDown"] * down + ["ArrowUp"] * -down:
        page.keyboard.press(key)


def tab_to_the_board(page):
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.role") == "grid":
            return
    raise AssertionError("Tab never reached the board")


def test_a_whole_game_needs_no_pointer_and_is_announced(new_page):
    page = open_game(new_page)
    voice = page.locator(".board [aria-live]")
    tab_to_the_board(page)
    expect(page.locator(".board-cursor")).to_be_visible()
    walk_to(page, 3, 2)
    expect(current(page)).to_have_accessible_name("closed, row 3, column 4")
    page.keyboard.press("f")
    expect(voice).to_have_text("beacon. 3 left.")
    walk_to(page, 2, 3)
    page.keyboard.press("c")
    expect(voice).to_have_text("No chord: this 2 has 1 marked.")
    walk_to(page, 2, 2)
    page.keyboard.press("Enter")
    expect(voice).to_have_text("2, row 4, column 4.")
    page.keyboard.press("h")
    expect(part(page, "hints")).to_have_text("2")
    page.keyboard.press("p")
    expect(part(page, "veil")).to_contain_text("Paused")
    page.keyboard.press("p")
    expect_cell(page, 3, 2, "F")
    for place in winning_cells(stored_game(page)):
        walk_to(page, *place)
        page.keyboard.press("Space")
    expect(page.get_by_role("status").filter(has_text="Cleared in")).to_be_visible()
    page.keyboard.press("n")
    settled(page, "ready")
    page.keyboard.press("Space")
    page.wait_for_selector('.table[data-pending="0"]:not([data-status="ready"])')
    assert Game.objects.count() == 2


def test_the_grid_is_one_tab_stop_and_the_cursor_stays_on_it(new_page):
    page = open_game(new_page)
    tab_to_the_board(page)
    for key, name in [
        ("Control+Home", "blank, row 1, column 1"),
        ("ArrowLeft", "blank, row 1, column 1"),
        ("End", "blank, row 1, column 6"),
        ("Shift+ArrowDown", "closed, row 6, column 6"),
    ]:
        page.keyboard.press(key)
        expect(current(page)).to_have_accessible_name(name)
    page.keyboard.press("Tab")
    expect(part(page, "dig")).to_be_focused()


def test_a_question_mark_lists_the_keys_and_stops_the_clock_meanwhile(new_page):
    page = open_game(new_page)
    page.keyboard.press("?")
    expect(page.get_by_role("dialog", name="Keys")).to_contain_text("Chord")
    expect_cell(page, 2, 2, "#")
    page.keyboard.press("Escape")
    expect_cell(page, 2, 2, "1")


def test_space_follows_the_mode_and_letters_work_on_any_layout(new_page):
    page = open_game(new_page)
    keyboard = page.context.new_cdp_session(page)

    def press(key, code):
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code})

    part(page, "beacon").click()
    walk_to(page, 3, 2)
    page.keyboard.press("Space")
    expect_cell(page, 3, 2, "F")
    press("\u0430", "KeyF")  # Russian
    expect_cell(page, 3, 2, "#")
    press("\u0644\u0627", "KeyB")  # Arabic
    expect_cell(page, 3, 2, "F")
    press("u", "KeyF")  # Dvorak, where the letter counts and not its place
    walk_to(page, 3, 3)
    press("\u0432", "KeyD")
    expect_cell(page, 3, 3, "2")
    assert moves_made(page) == ["BEACON", "CLEAR", "BEACON", "OPEN"]
