"""Focus mode, rebound keys and the quick restart."""

import re
import time

from playwright.sync_api import expect

from accounts.models import Player
from games.models import Game
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.double_click import AHEAD_SECONDS, wait_out_double_click
from tests.browser.helpers.pages import button, navigate_by, next_frame, press
from tests.browser.helpers.table import (
    cell,
    centre_of,
    click,
    expect_cell,
    hit_a_mine,
    open_game,
    part,
    settled,
    stored_game,
    win_by_clicking,
)
from tests.support.waiting import wait_until

FOCUSED = {"focus_mode": True}


class Hands:
    """Presses at stated seconds, by their stamps, however busy the machine is."""

    def __init__(self, page):
        self.page, self.session = page, page.context.new_cdp_session(page)
        self.began = time.time() + AHEAD_SECONDS

    def space(self, at, *, held=False):
        event = {"type": "keyDown", "key": " ", "code": "Space", "autoRepeat": held}
        self.session.send("Input.dispatchKeyEvent", event | {"timestamp": self.began + at})

    def middle(self, at, place):
        self.click(at, place, "middle")

    def click(self, at, place, which):
        x, y = centre_of(self.page, *place)
        event = {"x": x, "y": y, "button": which, "clickCount": 1, "timestamp": self.began + at}
        for kind in ("mousePressed", "mouseReleased"):
            self.session.send("Input.dispatchMouseEvent", event | {"type": kind})


def status(page):
    next_frame(page)
    return page.locator(".table").get_attribute("data-status")


def test_space_restarts_after_a_loss_but_not_when_held_or_mashed(new_page):
    page = open_game(new_page)
    hands = Hands(page)
    page.get_by_role("grid").press("ArrowUp")
    hands.space(0)
    settled(page, "lost")
    for at in (0.3, 0.6, 0.9):
        hands.space(at)
    hands.space(2, held=True)
    assert status(page) == "lost"
    hands.space(3)
    hands.space(3.1)
    assert status(page) == "ready"
    hands.space(4)
    page.wait_for_selector('.table[data-pending="0"]:not([data-status="ready"])')
    assert Game.objects.count() == 2


def test_a_middle_click_restarts_but_not_the_chords_that_lost(new_page):
    page = open_game(new_page)
    hands = Hands(page)
    click(page, 3, 3, button="right")
    hands.middle(0, (2, 2))
    settled(page, "lost")
    hands.middle(0.3, (2, 2))
    assert status(page) == "lost"
    hands.middle(1, (2, 2))
    assert status(page) == "ready"
    assert Game.objects.count() == 1


def test_a_player_who_never_chords_with_the_middle_button_restarts_with_it_at_once(new_page):
    page = open_game(new_page)
    hands = Hands(page)
    hands.click(0, min(stored_game(page).board.mines), "left")
    settled(page, "lost")
    hands.middle(0.3, (2, 2))
    assert status(page) == "ready"


def test_a_win_stays_and_so_does_a_loss_with_quick_restart_off(new_page):
    won = open_game(new_page)
    win_by_clicking(won)
    lost = open_game(new_page, name="bo", preferences={"quick_restart": False})
    hit_a_mine(lost)
    for page, ending in ((won, "won"), (lost, "lost")):
        Hands(page).space(0)
        Hands(page).middle(1, (2, 2))
        assert status(page) == ending


def test_the_ranked_daily_still_asks_in_focus_mode_and_space_only_follows_its_loss(new_page):
    page = open_game(new_page, preferences=FOCUSED)
    page.goto("/daily/")
    press(page, "Start")
    settled(page)
    Hands(page).space(0)
    page.keyboard.press("F2")
    press(page, "Keep playing")
    wait_out_double_click(page)
    hit_a_mine(page)
    Hands(page).space(5)
    settled(page)
    assert stored_game(page).attempt == 2


def test_keys_are_rebound_from_the_board_and_everything_that_names_them_follows(new_page):
    page = open_game(new_page)
    page.keyboard.press("?")
    press(page, "Change keys")
    news = page.locator("key-editor [role=status]")

    def bind(action, *keys):
        page.locator(f"[data-binds={action}]").press("Enter")
        for key in keys:
            page.keyboard.press(key)

    bind("hint", "Home")
    expect(news).to_contain_text("Home is kept for moving about")
    page.keyboard.press("c")
    expect(news).to_contain_text("C is already “Chord”.")
    page.keyboard.press("c")
    expect(news).to_have_text("C is now “Hint”. “Chord” has no key.")
    bind("mark", "Space", "Space")
    bind("up", "w")
    bind("pause", "Escape")
    press(page, "Save")
    expect_cell(page, 2, 2, "1")
    wait_until(lambda: "up:w" in Player.objects.get().preferences.get("keys", ""), seconds=30)

    for is_reloaded in (False, True):
        expect(part(page, "hint")).to_have_attribute("aria-keyshortcuts", "C")
        expect(part(page, "hint")).to_have_attribute("title", "Hint (C)")
        expect(page.locator("dt[data-keys=mark]")).to_have_text("Space")
        expect(page.locator("dt[data-keys=chord]")).to_have_text("No key")
        if not is_reloaded:
            page.reload()
            settled(page)
    for key in ("h", "f", "w", "Space"):
        page.get_by_role("grid").press(key)
    expect_cell(page, 3, 2, "F")
    expect_cell(page, 3, 3, "#")
    page.keyboard.press("c")
    expect(part(page, "hints")).to_have_text("2")

    page.goto("/accounts/settings/")
    press(page, "Reset keys")
    expect(page.locator("[data-binds=mark]")).to_have_accessible_name("Set or lift a beacon F B")
    assert_accessible(page)


def test_focus_mode_leaves_the_board_and_its_gauges_and_keeps_them_still(new_page):
    page = open_game(new_page, preferences={"tenths": True})
    expect(part(page, "clock")).to_have_text(re.compile(r"^\d:\d\d\.\d$"))
    press(page, "Focus")
    expect(page.get_by_role("button")).to_have_text(["Leave focus mode"])
    expect(page.get_by_role("link")).to_have_count(0)
    expect(part(page, "counter")).to_be_visible()
    assert_accessible(page)
    place = cell(page, 0, 0).bounding_box()
    hit_a_mine(page)
    expect(part(page, "text")).to_contain_text("went off")
    expect(button(page, "New field")).to_be_visible()
    pace, card = page.locator(".result-pace"), page.get_by_role("region", name="Result")
    expect(pace).to_have_text(re.compile(r"3BV \d+/\d+\s+3BV/s [\d.]+\s+Estimate \d"))
    expect(pace).to_be_in_viewport(ratio=1)
    expect(card).to_be_hidden()
    assert cell(page, 0, 0).bounding_box() == place
    page.keyboard.press("Escape")
    expect(card).to_be_visible()


def test_a_shared_boards_link_is_not_covered_until_its_start(new_page):
    page = open_game(new_page, preferences=FOCUSED | {"tenths": True})
    hit_a_mine(page)
    page.goto(stored_game(page).get_absolute_url())
    navigate_by(page, "Share this board")
    settled(page, "ready")
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    expect(part(page, "clock")).to_have_text("0:00.0")
    wait_out_double_click(page)
    press(page, "Start")
    expect(button(page, "Leave focus mode")).to_be_visible()


def test_a_finger_leaves_focus_mode_even_with_no_connection(new_page):
    options = {"phone": True, "network_errors": True, "service_workers": "block"}
    page = open_game(new_page, None, level="hard", preferences=FOCUSED, **options)
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    expect(part(page, "link")).to_be_visible()
    button(page, "Leave focus mode").tap()
    expect(page.get_by_text("Menu")).to_be_visible()
    assert_fits_the_width(page)


def test_a_warning_that_focus_mode_hides_gives_no_game_up(new_page):
    page = open_game(new_page, preferences=FOCUSED)
    page.goto("/?level=medium")
    settled(page, "ready")
    click(page, 8, 8)
    expect(button(page, "Give it up")).to_be_visible()
    assert Game.objects.count() == 1
