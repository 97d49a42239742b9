"""A room's page, as its players use it."""

from playwright.sync_api import expect

from tests.browser.helpers.table import settled


def enter(new_page, room, player=None, **options):
    page = new_page(user=player and player.user, **options)
    page.goto(room.get_absolute_url())
    page.wait_for_selector('.room[data-link="open"]')
    return page


def lane(page, name):
    return page.locator(f'.lane[data-name="{name}"]')


def expect_headline(page, text):
    expect(page.locator(".room-panel h2")).to_have_text(text)


def under_way(page, number=1):
    page.wait_for_selector(f'.room[data-phase="playing"][data-round="{number}"]')
    settled(page)
