"""A game in Firefox and in WebKit, then offline. Each leaves a screenshot in its `tmp_path`."""

import json
from contextlib import closing

import pytest

from games.engine.log import Kind
from games.models import Game
from tests.browser.helpers.other_engines import PATIENCE, RIGHT, firefox, webkit
from tests.browser.helpers.slow_link import SlowLink
from tests.games.support import winning_cells
from tests.support.waiting import wait_until

pytestmark = pytest.mark.browser

NIGHT = "rgb(22, 34, 43)"
RUN_AN_INLINE_SCRIPT = """document.head.append(
  Object.assign(document.createElement("script"), { text: "1" }))"""


def element(selector):
    return f"document.querySelector({json.dumps(selector)})"


def cell(x, y):
    return f'.board [data-x="{x}"][data-y="{y}"]'


def wait_for(browser, selector):
    def shown():
        assert browser.errors() == []
        return browser.evaluate(f"{element(selector)}?.getClientRects().length")

    wait_until(shown, seconds=PATIENCE, message=f"{selector} never showed")


def settled(browser, status):
    wait_for(browser, f'.table[data-status="{status}"][data-pending="0"][data-link="open"]')


def click(browser, selector, *button):
    box = browser.evaluate(f"{element(selector)}.getBoundingClientRect()")
    browser.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, *button)


def switch_to(browser, mode):
    browser.press("m")
    wait_for(browser, f'[data-part="{mode}"][aria-pressed="true"]')


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_guest_wins_a_game(engine, site, tmp_path):
    with engine(tmp_path) as browser, closing(SlowLink(site, round_trip=0)) as link:
        browser.goto(f"{link.url}/?level=easy")
        settled(browser, "ready")
        assert browser.evaluate(f"{element('#old-browser')}.hidden")
        assert browser.evaluate(f"getComputedStyle({element('.lintel')}).backgroundColor") == NIGHT

        click(browser, cell(4, 4))
        settled(browser, "playing")
        game = Game.objects.get()
        first, second, *_ = sorted(game.board.mines)
        switch_to(browser, "beacon")
        click(browser, cell(*first))
        wait_for(browser, f'{cell(*first)}[data-state="F"]')
        switch_to(browser, "dig")
        if browser.has_right_button:
            click(browser, cell(*second), RIGHT)
            wait_for(browser, f'{cell(*second)}[data-state="F"]')

        for place in winning_cells(game):
            click(browser, cell(*place))
        settled(browser, "won")
        wait_for(browser, ".result")
        browser.save_screenshot(tmp_path / "won.png")
        game.refresh_from_db()
        assert game.won
        assert Kind.BEACON in [entry.kind for entry in game.entries()]
        assert "3BV" in browser.evaluate(f"{element('.result')}.textContent")
        assert browser.errors() == []

        # An empty list of errors means something only if this one is heard.
        browser.evaluate(RUN_AN_INLINE_SCRIPT)
        wait_until(browser.errors, message="a breach of the CSP went unheard")

        wait_until(lambda: browser.evaluate("Boolean(navigator.serviceWorker.controller)"))
        link.cut()
        browser.goto(f"{link.url}/?level=medium")
        wait_until(lambda: browser.evaluate(f"Boolean({element(cell(15, 15))})"))
        click(browser, cell(8, 8))
        wait_until(lambda: browser.evaluate(f"{element(cell(8, 8))}.dataset.state") == "0")
        assert "You are offline" in browser.evaluate(f"{element('#offline-notice')}.innerText")
