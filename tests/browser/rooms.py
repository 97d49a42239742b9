"""A room's page, as its players use it."""

from playwright.sync_api import expect

from tests.browser.table import click, settled, stored_game
from tests.games.support import winning_cells


def enter(new_page, room, player=None, **options):
    page = new_page(user=player and player.user, **options)
    page.goto(room.get_absolute_url())
    page.wait_for_selector('.room[data-link="open"]')
    return page


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def lane(page, name):
    return page.locator(f'.lane[data-name="{name}"]')


def expect_headline(page, text):
    expect(page.locator(".room-panel h2")).to_have_text(text)


def under_way(page, number=1):
    page.wait_for_selector(f'.room[data-phase="playing"][data-round="{number}"]')
    settled(page)


def open_some(page, count):
    for cell in winning_cells(stored_game(page))[:count]:
        click(page, *cell)
    settled(page)


def hit_a_mine(page):
    click(page, *min(stored_game(page).board.mines))
    settled(page, "lost")
