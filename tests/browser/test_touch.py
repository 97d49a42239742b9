"""Play on a phone."""

import pytest
from playwright.sync_api import expect

from games.models import Game
from games.modes import first_open
from tests.browser.helpers.accessibility import assert_fits_the_width
from tests.browser.helpers.accounts import sign_up
from tests.browser.helpers.pages import button
from tests.browser.helpers.table import (
    cell,
    centre_of,
    expect_cell,
    moves_made,
    open_game,
    part,
    settled,
    view_of,
)
from tests.browser.helpers.touch import Fingers
from tests.games.support import make_player, start
from tests.support.waiting import wait_until

# A busy machine must not stretch a tap into a long press.
PATIENT = {"long_press_ms": 60_000}


@pytest.fixture
def phone(new_page):
    def open_phone(level=None, **preferences):
        game = {"drawing": None, "level": level} if level else {}
        page = open_game(new_page, phone=True, preferences=preferences, **game)
        page.evaluate("() => { window.buzzes = 0; navigator.vibrate = () => ++window.buzzes; }")
        return page, Fingers(page)

    return open_phone


def cell_size(page):
    return cell(page, 0, 0).bounding_box()["width"]


def assert_fits_the_screen(page):
    box = page.get_by_role("grid").bounding_box()
    assert 0 <= box["x"] <= 360 - box["width"]
    assert box["y"] + box["height"] <= 740
    assert_fits_the_width(page)


def test_easy_fits_whole_with_finger_sized_cells_and_the_switch_under_the_thumb(phone):
    page, _ = phone("easy")
    assert_fits_the_screen(page)
    assert cell_size(page) >= 36
    switch = part(page, "beacon").bounding_box()
    assert 740 * 2 / 3 < switch["y"] < 740 - switch["height"]


def test_a_tap_digs_or_marks_by_the_switch_and_chords_in_either_mode(phone):
    page, fingers = phone(chord_on_left=False, **PATIENT)
    fingers.tap(4, 3)
    part(page, "beacon").tap()
    fingers.tap(3, 2)
    fingers.tap(2, 2)
    assert moves_made(page) == ["OPEN", "BEACON", "CHORD"]
    expect_cell(page, 3, 3, "2")


def test_a_long_press_marks_once_despite_the_context_menu_and_the_release(phone):
    page, fingers = phone()
    fingers.down(centre_of(page, 3, 2))
    expect_cell(page, 3, 2, "F")
    cell(page, 3, 2).dispatch_event("contextmenu", {"button": 2})
    fingers.up()
    assert moves_made(page) == ["BEACON"]
    assert page.evaluate("window.buzzes") == 1


def test_a_long_press_digs_in_beacon_mode(phone):
    page, fingers = phone()
    part(page, "beacon").tap()
    fingers.down(centre_of(page, 3, 3))
    expect_cell(page, 3, 3, "2")
    fingers.up()
    assert moves_made(page) == ["OPEN"]


def test_a_long_press_shows_progress_for_the_delay_in_the_settings(phone):
    page, fingers = phone(**PATIENT)
    fingers.down(centre_of(page, 3, 3))
    ring = page.locator(".board-hold")
    assert ring.evaluate("(r) => r.getAnimations()[0].effect.getTiming().duration") == 60_000
    fingers.up()
    expect(ring).to_have_count(0)


def test_a_wobble_cancels_no_press(phone):
    page, fingers = phone(**PATIENT)
    x, y = centre_of(page, 3, 3)
    fingers.down((x, y))
    fingers.slide((x + 8, y - 7))
    # Chromium keeps movements this small to itself; other browsers pass them on.
    cell(page, 3, 3).evaluate(
        """(target, [clientX, clientY]) => target.dispatchEvent(new TouchEvent("touchmove", {
          bubbles: true, touches: [new Touch({ identifier: 0, target, clientX, clientY })],
        }))""",
        [x + 8, y - 7],
    )
    expect(page.locator(".board-hold")).to_have_count(1)
    fingers.up()
    assert moves_made(page) == ["OPEN"]


def test_a_long_press_on_a_number_never_chords(phone):
    page, fingers = phone()
    fingers.down(centre_of(page, 3, 3))
    expect_cell(page, 3, 3, "F")  # A wrong beacon: a chord on (2, 2) would now lose.
    fingers.up()
    fingers.down(centre_of(page, 2, 2))
    page.evaluate("new Promise((done) => setTimeout(done, 400))")  # Ends after the press's timer.
    fingers.up()
    assert moves_made(page) == ["BEACON"]


def test_a_double_tap_does_not_zoom_the_page(phone):
    page, fingers = phone(**PATIENT)
    page.evaluate("addEventListener('touchend', (e) => window.claimed = e.defaultPrevented)")
    x, y = centre_of(page, 3, 3)
    tap_twice = {"x": x, "y": y, "tapCount": 2, "gestureSourceType": "touch"}
    fingers.session.send("Input.synthesizeTapGesture", tap_twice)
    assert moves_made(page) == ["OPEN", "CHORD"]
    assert page.evaluate("[visualViewport.scale, window.claimed]") == [1, True]


@pytest.mark.parametrize("level", ["medium", "hard"])
def test_a_tap_on_the_overview_zooms_to_that_spot_instead_of_digging(phone, level):
    page, fingers = phone(level, **PATIENT)
    assert_fits_the_screen(page)
    spot = centre_of(page, 10, 5)
    fingers.tap(10, 5)
    assert cell_size(page) >= 40
    assert centre_of(page, 10, 5) == pytest.approx(spot, abs=20)
    assert moves_made(page) == []
    assert_fits_the_width(page)
    part(page, "zoom").tap()
    assert_fits_the_screen(page)


def test_with_tap_to_zoom_off_a_tap_on_the_overview_plays(phone):
    page, fingers = phone("medium", tap_to_zoom=False, **PATIENT)
    fingers.tap(8, 8)
    assert moves_made(page) == ["OPEN"]


def test_a_pinch_zooms_and_a_drag_scrolls_and_neither_opens_a_cell(phone):
    page, fingers = phone("hard", tap_to_zoom=False, **PATIENT)
    overview = cell_size(page)
    fingers.down((160, 400), (200, 400))
    fingers.slide((120, 400), (240, 400))
    fingers.up()
    assert cell_size(page) == pytest.approx(3 * overview, abs=3)
    before = centre_of(page, 15, 8)
    fingers.down((200, 450))
    fingers.slide((120, 350))
    fingers.up()
    after = centre_of(page, 15, 8)
    assert after[0] < before[0] - 40
    assert after[1] < before[1] - 40
    assert moves_made(page) == []
    assert page.evaluate("[visualViewport.scale, scrollX, scrollY]") == [1, 0, 0]


def test_hard_stands_upright_and_keeps_its_game_when_the_phone_turns(phone):
    page, _ = phone("hard")
    view = view_of(page)
    expect(page.get_by_role("row")).to_have_count(30)
    page.set_viewport_size({"width": 740, "height": 360})
    expect(page.get_by_role("row")).to_have_count(16)
    settled(page)
    assert view_of(page) == view
    expect(page.get_by_role("grid")).to_be_in_viewport(ratio=0.99)
    assert_fits_the_width(page)


def test_a_phone_that_arrives_on_its_side_shows_the_whole_board(new_page):
    page = new_page(phone=True)
    page.set_viewport_size({"width": 740, "height": 360})
    page.goto("/")
    expect(part(page, "slab")).to_be_in_viewport(ratio=0.99)


def test_starting_by_a_button_brings_the_board_and_its_tools_into_view(new_page):
    page = new_page(phone=True)
    page.goto("/")
    settled(page, "ready")
    Fingers(page).tap(4, 4)
    wait_until(Game.objects.exists)
    page.goto("/accounts/signup/?next=/daily/")
    sign_up(page, "Ada")
    # The notices that greet a new account have pushed them off the screen.
    expect(part(page, "beacon")).not_to_be_in_viewport(ratio=0.99)
    button(page, "Start").tap()
    settled(page)
    expect(part(page, "slab")).to_be_in_viewport(ratio=0.99)
    expect(part(page, "beacon")).to_be_in_viewport(ratio=0.99)


def test_a_zoomed_game_opens_on_its_open_cells_and_a_reload_keeps_the_zoom_and_place(new_page):
    rows = ["." * 30] * 12 + ["." * 26 + "****"] + ["." * 26 + "*..."] * 3
    player = make_player("Ada")
    player.preferences = {"cell_size": 48}
    player.save()
    start(player, "\n".join(rows), opening=first_open((29, 15)))
    page = new_page(user=player.user, phone=True)
    page.goto("/")
    settled(page)
    expect(cell(page, 28, 14)).to_be_in_viewport()

    fingers = Fingers(page)
    fingers.down((120, 350), (240, 350))
    fingers.slide((100, 350), (260, 350))
    fingers.up()
    before = cell(page, 28, 14).bounding_box()
    assert before["width"] > 48
    page.reload()
    settled(page)
    assert cell(page, 28, 14).bounding_box() == pytest.approx(before, abs=1)
