import re
from datetime import timedelta
from html import unescape

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games import days
from games.models import Game, Standing
from stats.services import set_standing
from tests.browser.helpers.accessibility import assert_accessible
from tests.browser.helpers.accounts import sign_up
from tests.browser.helpers.leaderboards import expect_ranks
from tests.browser.helpers.pages import (
    CLIPBOARD,
    assert_never_reloaded,
    clipboard_text,
    press,
    submit,
    watch_for_reload,
)
from tests.browser.helpers.table import click, settled, stored_game, view_of, win_by_clicking
from tests.games.support import lose, make_player, win, winning_cells
from tests.stats.support import ago, start_daily

# The first sheet is cancelled, and the second cannot open.
SHARE_SHEET = """window.shared = [];
navigator.share = async ({ text }) => {
  throw new DOMException("", shared.push(text) === 1 ? "AbortError" : "NotAllowedError");
}"""


@pytest.mark.service_worker
def test_two_players_compete_live_and_a_killed_server_loses_nothing(make_site, new_page):
    site = make_site()
    ada, bo = (new_page(site=site, network_errors=True) for _ in range(2))
    for page, name in ((ada, "Ada"), (bo, "Bo")):
        page.goto("/accounts/signup/")
        sign_up(page, name)
        page.goto("/daily/")

    press(ada, "Start")
    win_by_clicking(ada)
    expect_ranks(ada, ["Ada"])
    expect(ada.locator(".result-summary")).to_contain_text("1st of 1")
    watch_for_reload(ada)
    fetched = []
    ada.on("request", lambda request: fetched.append(request.url))
    press(bo, "Start")
    win_by_clicking(bo)
    by_time = [game.player.name for game in Game.objects.order_by("ranked_ms", "ended_at")]
    assert sorted(by_time) == ["Ada", "Bo"]
    expect_ranks(ada, by_time)
    served = ada.request.get(f"/games/{stored_game(ada).pk}/result/").text()
    shared = unescape(re.search(r'data-copy="(.*?)"', served, re.S)[1])
    expect(ada.locator("[data-share]")).to_have_attribute("data-copy", shared)
    expect(ada.locator(".result-summary")).to_contain_text(re.search(r"\w+ of 2", shared)[0])
    assert not [url for url in fetched if "/result/" in url]
    assert_never_reloaded(ada)

    bo.goto("/?level=hard")
    click(bo, 15, 8)
    settled(bo)
    hard, to_open = stored_game(bo), winning_cells(stored_game(bo))
    for cell in to_open[: len(to_open) // 2]:
        click(bo, *cell)
    settled(bo)
    half_played = view_of(bo)

    site.kill()
    expect(ada.locator("live-standings")).to_have_attribute("data-link", "offline")
    site.start()

    expect_ranks(ada, by_time)
    bo.goto("/")
    settled(bo)
    if (resume := bo.get_by_role("button", name="Resume")).is_visible():
        resume.click()
        settled(bo)
    assert (stored_game(bo), view_of(bo)) == (hard, half_played)
    for page in (ada, bo):
        page.goto("/daily/")
        expect_ranks(page, by_time)
        expect(page.locator("[data-streak]")).to_have_text("1 day")


def test_a_guest_practises_the_last_closed_board_and_signs_up_straight_to_todays(new_page):
    page = new_page(phone=True)
    page.goto("/daily/?level=Intermediate")
    press(page, "Start")
    settled(page)
    game = stored_game(page)
    assert (game.practice, game.daily.date) == (True, days.latest_closed_day())

    submit(page, "Sign up and play", {"Name": "Ada", "Password": "carved in slate"})

    expect(page.locator(".table-veil")).to_contain_text("Only your first attempt ranks")
    press(page, "Start")
    settled(page)
    game = stored_game(page)
    assert (game.attempt, game.level, game.daily.date) == (1, "medium", days.today())


def test_a_second_attempt_keeps_the_streak_and_can_be_shared_but_does_not_rank(new_page):
    ada = make_player("Ada")
    win(start_daily(ada, ago(1)))
    lose(start_daily(ada))
    page = new_page(user=ada.user, permissions=CLIPBOARD)
    page.goto("/daily/")

    page.locator(".result").get_by_role("button", name="Try again").click()
    win_by_clicking(page)

    expect(page.locator("[data-unranked]")).to_contain_text("first attempt")
    expect(page.locator("[data-streak]")).to_have_text("2 days")
    expect(page.locator("tr.me")).to_contain_text("Hit a mine")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    copied = clipboard_text(page)
    assert re.search(r"on attempt 2\n🔥 2-day streak\nhttp://\S+/daily/\?level=easy$", copied)
    assert_accessible(page)


def test_a_phone_shows_rank_streak_and_share_at_once_and_they_follow_the_ranking(new_page):
    ada, bo = make_player("Ada"), make_player("Bo")
    game = [win(start_daily(ada, level=level)) for level in ("easy", "medium", "hard")][-1]
    size = {"width": 390, "height": 750}
    page = new_page(user=ada.user, phone=True, viewport=size, permissions=CLIPBOARD)
    page.add_init_script(SHARE_SHEET)
    summary, share = page.locator(".result-summary"), page.locator("[data-share]")
    for level in ("easy", "medium", "hard"):
        page.goto(f"/daily/?level={level}")
        expect(summary).to_contain_text(re.compile(r"1st\s+of 1\s+Streak\s+1 day\s+Share"))
        expect(summary).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("scrollY") == 0
    board = page.locator(".board").bounding_box()
    assert board["y"] + board["height"] <= summary.bounding_box()["y"]

    def reconnect():
        """This process shares no broadcasts with the site, which would take 10 s to notice."""
        page.evaluate("dispatchEvent(new Event('offline'))")

    win(start_daily(bo, level="hard"), ms=9000)
    reconnect()
    expect(summary).to_contain_text("2nd of 2")
    share.click()
    assert "\n🥈 0:30.000, 2nd of 2\n" in page.evaluate("shared[0]")
    expect(share).to_have_text("Share")
    share.dispatch_event("click")
    expect(share).to_have_text("Copied")
    assert clipboard_text(page) == page.evaluate("shared[1]")

    set_standing(game=game, standing=Standing.HELD)
    reconnect()
    expect(page.locator("[data-unranked]")).to_contain_text("held for review")
    expect(share).not_to_have_attribute("data-copy", re.compile("2nd"))


def test_the_countdown_is_in_the_players_time_and_ends_with_a_link(new_page):
    page = new_page(
        timezone_id="Asia/Kolkata", locale="en-GB", service_workers="block", network_errors=True
    )
    page.clock.install(time=timezone.now() - timedelta(days=400))  # The device's clock is wrong.
    page.goto("/leaderboards/")
    countdown = page.locator("daily-countdown")
    expect(countdown).to_have_text(re.compile(r"in \d\d?:\d\d:\d\d,\s+at\s+0?5:30\s*$"))

    # A page that can refresh itself moves on, and shows the link only for a moment.
    page.route("**/leaderboards/", lambda route: route.abort())
    page.clock.fast_forward(24 * 3600 * 1000)

    expect(countdown.get_by_role("link", name="A new Daily is ready")).to_be_visible()
