from playwright.sync_api import expect

from tests.browser.helpers.accounts import sign_up
from tests.browser.helpers.pages import press
from tests.browser.helpers.table import (
    click,
    hit_a_mine,
    part,
    settled,
    stored_game,
    win_by_clicking,
)
from tests.games.support import lose, make_player, win
from tests.stats.support import start_platform


def test_a_guests_win_leads_to_the_next_platform_and_follows_them_into_an_account(new_page):
    page = new_page()
    page.goto("/expedition/")
    expect(page.locator(".step.locked")).to_have_count(11)
    page.get_by_role("link", name="Start at platform 1").click()
    settled(page, "ready")
    click(page, 4, 4)
    page.wait_for_selector(".table[data-pending='0'] [data-x='4'][data-y='4'][data-state='0']")
    if page.locator(".table").get_attribute("data-status") != "won":  # One click can clear it.
        win_by_clicking(page)

    expect(page.locator(".star-row .starred")).to_have_count(1)
    expect(page.get_by_role("link", name="On to platform 2")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Platform 2")
    expect(page.locator(".board [role=gridcell]")).to_have_count(81)

    page.goto("/accounts/signup/?next=/expedition/")
    sign_up(page, "Ada")
    expect(page.locator(".step.starred")).to_have_count(1)
    expect(page.locator(".step.locked")).to_have_count(10)


def test_the_warning_stays_true_and_the_same_field_stays_on_its_platform_as_practice(new_page):
    ada = make_player("Ada")
    win(start_platform(ada, 1))
    running = start_platform(ada, 2)
    page = new_page(user=ada.user)
    page.goto("/expedition/?platform=1")
    settled(page, "ready")
    expect(page.locator(".other-game")).to_contain_text("on platform 2")
    lose(running)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator(".other-game")).to_have_count(0)

    start_platform(ada, 1)
    page.reload()
    settled(page)
    hit_a_mine(page)
    expect(part(page, "result")).to_contain_text("Same field is practice")
    press(page, "Same field")
    settled(page)
    practice = stored_game(page)
    page.reload()
    settled(page)
    assert (stored_game(page), practice.practice) == (practice, True)
    expect(page.locator("h1")).to_have_text("Platform 1")
    expect(part(page, "practice")).to_contain_text("unlocks nothing")
