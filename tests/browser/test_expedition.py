from playwright.sync_api import expect

from tests.browser.helpers.accounts import sign_up
from tests.browser.helpers.table import click, settled, win_by_clicking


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
