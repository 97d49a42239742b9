"""Reading a live leaderboard."""

from playwright.sync_api import expect

LIVE = "live-standings[data-link=live]"


def names(page):
    return page.locator(f"{LIVE} tr[data-player] th")


def expect_ranks(page, in_order):
    expect(names(page)).to_have_text(in_order)
    ranks = [str(rank) for rank, _ in enumerate(in_order, 1)]
    expect(page.locator(f"{LIVE} tr[data-player] .rank")).to_have_text(ranks)
