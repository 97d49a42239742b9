"""Whole games on the front page."""

import re

from playwright.sync_api import expect

from games.models import Game
from games.services import abandon
from tests.browser.helpers.pages import fill_in, press, set_hidden
from tests.browser.helpers.table import (
    cell,
    cells_with,
    click,
    expect_cell,
    moves_made,
    open_game,
    part,
    settled,
    stored_game,
    view_of,
    win_by_clicking,
)
from tests.games.support import make_player, start
from tests.support.waiting import wait_until

COIN_FLIP = ".....\n.....\n..*..\n....*\n...*."


def test_a_guest_wins_from_the_first_click_and_the_board_never_moves(new_page):
    page = new_page()
    page.goto("/?level=Intermediate&style=no-guess")
    settled(page, "ready")
    assert not Game.objects.exists()
    place = cell(page, 0, 0).bounding_box()
    click(page, 3, 4)
    expect_cell(page, 3, 4, "0")
    expect(page.locator(".board [aria-live]")).to_contain_text("Opened")
    assert (stored_game(page).level, stored_game(page).style) == ("medium", "no-guess")
    win_by_clicking(page)
    expect(part(page, "text")).to_contain_text("Cleared in")
    expect(part(page, "counter")).to_have_text("0")
    expect(part(page, "result").locator("[data-action=new]")).to_be_visible()
    assert cell(page, 0, 0).bounding_box() == place


def test_a_loss_shows_the_mines_what_was_safe_and_the_proof(new_page):
    page = open_game(new_page)
    click(page, 5, 5, "right")
    click(page, 3, 2)
    settled(page, "lost")
    assert [row[3:] for row in view_of(page).split()[2:]] == ["X#*", "###", "*#*", "##W"]
    expect(part(page, "text")).to_contain_text("No guess was needed")
    expect(cell(page, 3, 3)).to_have_attribute("data-highlight", "safe")
    page.get_by_role("button", name="Show the proof").click()
    expect(cell(page, 3, 2)).to_have_attribute("data-highlight", "mines")
    assert cells_with(page, "[data-highlight=numbers]")


def test_a_chord_loss_points_to_the_wrong_beacon(new_page):
    page = open_game(new_page)
    click(page, 3, 3, "right")
    click(page, 2, 2)
    expect(cell(page, 3, 3)).to_have_attribute("data-highlight", "wrong")
    expect(part(page, "text")).to_contain_text("wrong beacon")


def test_a_forced_guess_is_called_one_with_its_odds(new_page):
    page = open_game(new_page, COIN_FLIP)
    for place in [(3, 2), (4, 2), (2, 3), (2, 4), (4, 3)]:
        click(page, *place)
    expect(part(page, "text")).to_contain_text(re.compile("forced guess.*50%"))
    expect(part(page, "offer")).to_be_hidden()


def test_the_same_field_comes_back_as_practice_and_survives_a_reload(new_page):
    page = open_game(new_page)
    opening = view_of(page)
    click(page, 3, 2)
    part(page, "result").locator("[data-action=same]").click()
    settled(page)
    assert view_of(page) == opening
    assert stored_game(page).practice
    page.reload()
    settled(page)
    assert view_of(page) == opening
    expect(part(page, "practice")).to_be_in_viewport()
    expect(part(page, "practice")).to_contain_text("Practice")
    page.goto("/")
    settled(page, "ready")
    expect(part(page, "practice")).to_be_empty()


def test_f2_gives_up_the_game_and_deals_a_closed_field(new_page):
    page = open_game(new_page, None)
    first = stored_game(page)
    page.keyboard.press("F2")
    settled(page, "ready")
    assert set(view_of(page)) == {"#", "\n"}
    wait_until(lambda: Game.objects.get(pk=first.pk).status == "abandoned")
    click(page, 0, 0)
    expect_cell(page, 0, 0, "0")


def test_n_needs_a_second_press_in_mid_game_on_any_layout(new_page):
    page = open_game(new_page)
    click(page, 3, 2, "right")
    page.keyboard.press("n")
    expect(part(page, "text")).to_contain_text("Press N again")
    click(page, 5, 2, "right")
    page.keyboard.press("n")
    assert moves_made(page) == ["BEACON", "BEACON"]
    page.get_by_role("grid").dispatch_event("keydown", {"key": "т", "code": "KeyN"})
    settled(page, "ready")


def test_a_tab_that_was_opened_earlier_asks_before_it_ends_a_game(new_page):
    ada = make_player("ada")
    page = new_page(user=ada.user, phone=True, viewport={"width": 390, "height": 640})
    page.goto("/?level=easy")
    settled(page, "ready")
    running = start(ada, level="hard")
    cell(page, 4, 4).tap()
    expect(part(page, "text")).to_contain_text("an unfinished Hard game")
    expect(part(page, "offer")).to_be_in_viewport(ratio=1)
    menu = page.get_by_text("Menu", exact=True).bounding_box()
    assert part(page, "message").bounding_box()["y"] >= menu["y"] + menu["height"]
    expect(part(page, "back")).to_have_attribute("href", running.get_absolute_url())
    assert Game.objects.get().running
    part(page, "offer").tap()
    expect_cell(page, 4, 4, "0")

    page.goto("/?level=medium")
    settled(page, "ready")
    expect(page.locator(".other-game")).to_be_in_viewport(ratio=1)
    abandon(game_id=start(ada).pk)
    set_hidden(page, False)
    expect(page.locator(".other-game")).to_have_count(0)

    start(ada, level="hard")
    page.goto("/?level=easy")
    settled(page, "ready")
    place = cell(page, 4, 4).bounding_box()
    cell(page, 4, 4).tap()
    expect_cell(page, 4, 4, "0")
    expect(page.locator(".other-game")).to_have_count(0)
    assert cell(page, 4, 4).bounding_box() == place


def test_a_hint_shows_its_proof_until_the_next_move_and_counts_down(new_page):
    page = open_game(new_page)
    part(page, "hint").evaluate("(button) => [button.click(), button.click()]")
    assert moves_made(page) == ["HINT"]
    expect(part(page, "hints")).to_have_text("2")
    [(x, y)] = cells_with(page, "[data-highlight=safe]")
    assert view_of(page).split()[y][x].isdigit()
    assert cells_with(page, "[data-highlight=mines]") == {(3, 2)}
    assert (2, 1) in cells_with(page, "[data-highlight=numbers]")
    expect(page.get_by_role("status").filter(has_text="safe")).to_be_visible()
    click(page, 3, 2, "right")
    expect(page.locator("[data-highlight]")).to_have_count(0)
    expect(part(page, "text")).to_be_empty()


def test_a_pause_hides_the_field_warns_of_ranking_and_outlasts_a_reload(new_page):
    page = open_game(new_page, None)
    click(page, *min(stored_game(page).board.mines), "right")
    settled(page)
    before = view_of(page)
    part(page, "pause").click()
    settled(page)
    page.reload()
    settled(page)
    expect(part(page, "veil")).to_contain_text("Leaderboards count this time in")
    assert set(view_of(page)) == {"#", "\n"}
    expect(part(page, "counter")).to_have_text("9")
    page.get_by_role("button", name="Resume").click()
    settled(page)
    assert view_of(page) == before


def test_a_hidden_tab_and_an_open_menu_stop_the_clock_until_the_player_is_back(new_page):
    page = open_game(new_page, phone=True)
    click(page, 3, 2, "right")
    menu = page.get_by_text("Menu", exact=True).tap
    for leave, come_back in [
        (lambda: set_hidden(page, True), lambda: set_hidden(page, False)),
        (menu, lambda: page.keyboard.press("Escape")),
    ]:
        leave()
        expect(part(page, "veil")).to_be_visible()
        settled(page)
        assert stored_game(page).entries()[-1].kind.name == "HIDDEN"
        come_back()
        expect_cell(page, 2, 2, "1")


def test_two_tabs_stay_in_step_and_the_forgotten_one_controls_nothing(new_page):
    page = open_game(new_page)
    forgotten = page.context.new_page()
    forgotten.goto("/")
    settled(forgotten)
    click(page, 3, 2, "right")
    expect_cell(forgotten, 3, 2, "F")
    for action in (lambda: set_hidden(page, True), lambda: set_hidden(page, False)):
        action()
        settled(page)
        settled(forgotten)
    set_hidden(forgotten, True)
    settled(forgotten)
    entries = stored_game(page).entries()[-3:]
    assert [entry.kind.name for entry in entries] == ["BEACON", "HIDDEN", "RESUME"]
    assert len({entry.tab for entry in entries}) == 1


def test_a_custom_board_too_dense_for_no_guess_offers_a_count_that_works(new_page):
    page = new_page()
    page.goto("/")
    page.get_by_role("link", name="Custom").click()
    page.get_by_role("switch", name="No-guess").click()
    expect(page.get_by_role("switch")).to_be_checked()
    fill_in(page, {"Width": "12", "Height": "12", "Mines": "110"})
    page.get_by_role("button", name="Deal").click()
    expect(part(page, "counter")).to_have_text("110")
    settled(page, "ready")
    click(page, 6, 6)
    page.get_by_role("button", name=re.compile(r"Use \d+ mines")).click()
    expect(part(page, "counter")).not_to_have_text("110")
    settled(page, "ready")
    click(page, 6, 6)
    expect_cell(page, 6, 6, "0")


def test_the_ranked_daily_attempt_is_not_given_up_by_one_stray_key(new_page):
    page = new_page(user=make_player("ada").user)
    page.goto("/daily/")
    part(page, "veilButton").click()
    settled(page)
    part(page, "hint").click()
    expect(part(page, "offer")).to_have_text("Take the hint")
    for key in ("h", "h", "n", "n", "F2"):
        page.keyboard.press(key)
    expect(part(page, "text")).to_contain_text("Restarting gives it up")
    assert moves_made(page) == []
    page.get_by_role("button", name="Give it up").click()
    settled(page)
    assert stored_game(page).attempt == 2
    page.keyboard.press("h")
    assert moves_made(page) == ["HINT"]

    page.goto("/daily/?level=medium")
    part(page, "veilButton").click()
    settled(page)
    page.keyboard.press("h")
    press(page, "Keep playing")
    expect(part(page, "offer")).to_be_hidden()
    page.keyboard.press("h")
    press(page, "Take the hint")
    assert moves_made(page) == ["HINT"]
    page.keyboard.press("h")
    assert moves_made(page) == ["HINT", "HINT"]
