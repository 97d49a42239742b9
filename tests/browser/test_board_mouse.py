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
    view_of,
)


@pytest.fixture
def page(new_page):
    return open_game(new_page)


def hold(page, x, y, button="left"):
    page.mouse.move(*centre_of(page, x, y))
    page.mouse.down(button=button)
    next_frame(page)


def test_a_press_previews_follows_the_pointer_and_opens_on_release(page):
    hold(page, 4, 3)
    assert cells_with(page, "[data-pressed]") == {(4, 3)}
    page.mouse.move(*centre_of(page, 3, 3))
    next_frame(page)
    assert cells_with(page, "[data-pressed]") == {(3, 3)}
    assert moves_made(page) == []
    page.mouse.up()
    expect_cell(page, 3, 3, "2")
    expect_cell(page, 4, 3, "#")


def test_sliding_off_the_board_cancels_and_selects_nothing(page):
    hold(page, 3, 2)
    page.mouse.move(1200, 30, steps=4)
    page.mouse.up()
    assert moves_made(page) == []
    assert cells_with(page, "[data-pressed]") == set()
    assert page.evaluate("getSelection().toString()") == ""


def test_a_beacon_is_set_on_the_right_press_with_no_menu_and_guards_its_cell(page):
    page.evaluate("addEventListener('contextmenu', (e) => window.menu = !e.defaultPrevented)")
    hold(page, 3, 2, "right")
    expect_cell(page, 3, 2, "F")
    page.mouse.up(button="right")
    click(page, 3, 2)
    assert moves_made(page) == ["BEACON", "OPEN"]
    assert page.evaluate("window.menu") is False
    expect(part(page, "counter")).to_have_text("3")
    click(page, 3, 2, "right")
    expect_cell(page, 3, 2, "#")


def chord_with_both_buttons(page):
    hold(page, 2, 2)
    page.mouse.down(button="right")
    page.mouse.up(button="right")
    page.mouse.up()


@pytest.mark.parametrize(
    ("chord", "on_left"),
    [
        (lambda page: click(page, 2, 2), True),
        (lambda page: click(page, 2, 2, "middle"), False),
        (chord_with_both_buttons, False),
    ],
    ids=["left", "middle", "both"],
)
def test_a_number_is_chorded_once_by_each_gesture(new_page, chord, on_left):
    page = open_game(new_page, preferences={"chord_on_left": on_left})
    click(page, 3, 2, "right")
    chord(page)
    assert moves_made(page) == ["BEACON", "CHORD"]
    expect_cell(page, 3, 3, "2")


def test_holding_right_from_a_beacon_chords_where_a_plain_left_click_is_set_not_to(new_page):
    page = open_game(new_page, preferences={"chord_on_left": False})
    hold(page, 3, 2, "right")
    hold(page, 2, 2)
    assert cells_with(page, "[data-pressed]") == {(3, 3)}
    page.mouse.up()
    page.mouse.up(button="right")
    click(page, 3, 1)
    assert moves_made(page) == ["BEACON", "CHORD", "OPEN"]
    expect_cell(page, 3, 3, "2")
    expect_cell(page, 4, 2, "#")


def test_a_chord_with_the_wrong_count_shakes_its_cells_and_opens_nothing(page):
    before = view_of(page)
    page.evaluate("""() => addEventListener("mouseup", () => {
      window.shaken = document.querySelectorAll(".board-refused").length;
    })""")
    click(page, 2, 2)
    assert moves_made(page) == ["CHORD"]
    assert page.evaluate("window.shaken") == 2
    assert view_of(page) == before
    expect(page.locator(".board-refused")).to_have_count(0)


def test_question_marks_join_the_cycle_uncounted_and_still_open(new_page):
    page = open_game(new_page, preferences={"question_marks": True})
    for state in "F?#F?":
        click(page, 3, 3, "right")
        expect_cell(page, 3, 3, state)
    expect(part(page, "counter")).to_have_text("4")
    click(page, 3, 3)
    expect_cell(page, 3, 3, "2")


def test_the_counter_goes_below_zero(page):
    for x, y in [(3, 2), (4, 2), (5, 2), (3, 3), (4, 3)]:
        click(page, x, y, "right")
    expect(part(page, "counter")).to_have_text("-1")


def test_a_right_click_that_just_misses_the_cells_opens_no_menu(page):
    page.evaluate("""() => {
      window.menus = [];
      addEventListener("contextmenu", (event) => menus.push(!event.defaultPrevented));
    }""")
    box = page.get_by_role("grid").bounding_box()
    for x, y in [
        (-4, 20),
        (20, -30),
        (box["width"] + 4, box["height"] + 4),
        (20, box["height"] + 90),
    ]:
        page.mouse.click(box["x"] + x, box["y"] + y, button="right")
    assert page.evaluate("menus") == [False, False, False, True]
