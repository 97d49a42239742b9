"""The figures beside the board, and a history's headers."""

from playwright.sync_api import expect

from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.double_click import wait_out_double_click
from tests.browser.helpers.pages import assert_never_reloaded, set_hidden, watch_for_reload
from tests.browser.helpers.table import click, hit_a_mine, open_game, part, settled
from tests.games.support import SMALL, make_player, start, win


def expect_tonight(page, *figures):
    expect(page.locator("#tonight dd")).to_have_text([*figures, "–", "–"])
    expect(page.locator("#tonight")).to_be_visible()


def test_a_new_guests_figures_follow_a_loss_a_restart_a_reload_and_another_window(new_page):
    page = new_page()
    page.goto("/?level=hard")
    settled(page, "ready")
    board = page.locator(".board").bounding_box()
    expect(page.locator("#tonight")).to_be_hidden()
    click(page, 15, 8)
    settled(page)
    hit_a_mine(page)
    expect(part(page, "result")).to_contain_text("Estimated time")
    expect_tonight(page, "1", "0", "–")
    assert page.locator(".board").bounding_box() == board

    other = page.context.new_page()
    other.goto("/")
    page.keyboard.press("F2")
    click(page, 15, 8)
    settled(page)
    page.keyboard.press("F2")
    for window in (page, other):
        expect_tonight(window, "2", "0", "–")
    page.reload()
    expect_tonight(page, "2", "0", "–")


def test_a_low_window_shows_the_figures_of_a_loss_and_of_tonight_without_scrolling(new_page):
    page = open_game(new_page, None, level="hard", viewport={"width": 1366, "height": 610})
    hit_a_mine(page)
    expect(page.locator(".result-pace")).to_contain_text("Estimate")
    for figures in ("#tonight", ".result-pace"):
        expect(page.locator(figures)).to_be_in_viewport(ratio=1)


def test_a_page_that_wakes_catches_up_with_another_device(new_page):
    ada = make_player("ada")
    page = new_page(user=ada.user)
    page.goto("/")
    settled(page, "ready")
    set_hidden(page, True)
    win(start(ada), ms=12_345)
    set_hidden(page, False)
    expect_tonight(page, "1", "1", "0:12.345")


def test_a_phone_sorts_a_history_and_keeps_the_order_through_a_filter(new_page):
    ada = make_player("ada")
    for ms in (2_000, 1_000, 3_000):
        win(start(ada, SMALL), ms=ms)
    page = new_page(phone=True)
    page.goto("/players/ada/games/")
    watch_for_reload(page)
    times = page.locator(".games tbody td:nth-child(3)")
    page.get_by_role("link", name="3BV/s").tap()
    expect(times).to_have_text(["0:01.000", "0:02.000", "0:03.000"])
    wait_out_double_click(page)
    page.get_by_role("link", name="3BV/s").tap()
    expect(page.locator("[aria-sort=ascending]")).to_contain_text("3BV/s")
    expect(page.get_by_role("link", name="3BV/s")).to_be_focused()
    wait_out_double_click(page)
    page.get_by_label("NF wins only").tap()
    page.wait_for_url("**nf=1**")
    expect(times).to_have_text(["0:03.000", "0:02.000", "0:01.000"])
    assert_never_reloaded(page)
    assert_fits_the_width(page)
    assert_accessible(page)
    page.goto("/players/ada/records/")
    expect(page.locator(".record-steps a")).to_have_text(["0:01.000", "0:02.000"])
    assert_fits_the_width(page)
    assert_accessible(page)
