"""Pages that are open while the site's day ends. Its clock is put forward, and each browser's."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games import days
from tests.browser.helpers.leaderboards import LIVE, names
from tests.browser.helpers.pages import assert_never_reloaded, press, watch_for_reload
from tests.browser.helpers.table import settled, stored_game, win_by_clicking
from tests.games.support import make_player, start, win
from tests.stats.support import start_daily, stored_daily
from tests.support import clock_ahead

SPREAD_MS = 25_000


def expect_day(page, day, ranking):
    expect(page.locator("h1")).to_have_text(f"Daily {day.day} {day:%b}")
    expect(page.locator(f"{LIVE} h2")).to_have_text(ranking)
    expect(page.locator(LIVE)).to_have_attribute("data-follow", re.compile(str(day)))


@pytest.mark.service_worker
def test_open_pages_move_on_at_midnight_and_a_game_keeps_its_day(make_site, new_page, tmp_path):
    old = days.today()
    new = old + days.ONE_DAY
    stored_daily(new)
    done, playing, starting = (make_player(name) for name in ("Ada", "Bo", "Cy"))
    win(start_daily(done))
    win(start(done))
    win(start_daily(playing, old - days.ONE_DAY))  # A streak at stake makes the heading long.
    midnight, clock = days.day_ends(old), tmp_path / "clock"
    start_daily(playing, started_at=midnight - timedelta(minutes=11))
    clock_ahead.set_time(clock, midnight - timedelta(minutes=10))
    site = make_site(env={clock_ahead.VARIABLE: str(clock)})

    def opened(player, path, **options):
        page = new_page(site=site, user=player.user, **options)
        page.clock.install()
        page.goto(path)
        watch_for_reload(page)
        return page

    idle, front = opened(done, f"/daily/?date={old}"), opened(done, "/")
    times = opened(done, "/leaderboards/times/?period=today")
    across, late = opened(playing, "/daily/", phone=True), opened(starting, "/daily/")
    expect(idle.locator(".result")).to_contain_text("1st")
    expect(front.locator("#front-daily .won")).to_contain_text("Easy")
    expect(names(times)).to_have_text(["Ada"])
    settled(across)
    board_was = across.locator(".board").bounding_box()
    settled(late, "ready")

    clock_ahead.set_time(clock, midnight + timedelta(minutes=1))

    # This page does not know yet.
    press(late, "Start")
    settled(late)
    assert (stored_game(late).daily.date, stored_game(late).attempt) == (new, 1)
    for page in (late, across, times):
        page.clock.fast_forward(660_000 + SPREAD_MS)
    # These slept, and their timers with them.
    for page in (idle, front):
        page.clock.set_system_time(timezone.now() + timedelta(minutes=12))
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    expect_day(late, new, "Today’s ranking")
    settled(late)
    expect_day(idle, new, "Today’s ranking")
    expect(names(idle)).to_have_text(["Cy"])
    expect(idle.locator(".table-veil")).to_contain_text("Only your first attempt ranks")
    expect(idle.locator(".result")).to_have_count(0)
    assert "date=" not in idle.url
    expect(front.locator("#front-daily")).to_contain_text("Win today to keep it")
    expect(front.locator("#front-daily .won")).to_have_count(0)
    expect(times.locator(LIVE)).to_contain_text("First place is open")
    expect(times).to_have_title(re.compile(f", {new.day} {new:%B}"))
    expect_day(across, old, f"{old.day} {old:%B}")
    assert across.locator(".board").bounding_box() == board_was
    for page in (idle, front, times, across, late):
        assert_never_reloaded(page)

    across.reload()
    settled(across)
    if (resume := across.get_by_role("button", name="Resume")).is_visible():
        resume.click()
    win_by_clicking(across)
    expect(across.locator(".daily-levels [aria-current]")).to_contain_text("✓")
    across.reload()
    expect_day(across, old, f"{old.day} {old:%B}")
    shared = re.compile(f"Daily, {old.day} {old:%b}.*of 2", re.S)
    expect(across.locator("[data-share]")).to_have_attribute("data-copy", shared)
    across.get_by_role("link", name="Today’s Easy").click()
    expect_day(across, new, "Today’s ranking")
