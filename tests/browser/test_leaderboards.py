from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from accounts import services as accounts
from games.models import Standing
from moderation.models import Notice
from stats.groups import follows, services
from stats.services import set_standing
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.leaderboards import LIVE, names
from tests.browser.helpers.pages import assert_never_reloaded, watch_for_reload
from tests.games.support import lose, make_player, playing, start, win
from tests.stats.support import ago, start_daily, start_platform, win_with_beacons


def test_every_view_has_its_own_address_and_back_returns_to_the_last(new_page):
    win(start(make_player("Ada")))
    win(start(make_player("Bo"), level="medium"))
    page = new_page()
    page.goto("/leaderboards/")
    watch_for_reload(page)

    page.get_by_role("link", name="Best times").click()
    expect(names(page)).to_have_text(["Ada"])
    page.get_by_role("link", name="Medium").click()
    expect(names(page)).to_have_text(["Bo"])

    assert page.url.endswith("/leaderboards/times/?level=medium&style=classic&period=all")
    expect(page).to_have_title("Medium, classic, all time · Beaconfield")
    page.go_back()
    expect(names(page)).to_have_text(["Ada"])
    assert_never_reloaded(page)


def test_the_boards_of_a_level_are_a_tap_apart_and_follow_a_win_live(new_page, site):
    ada, bo = make_player("Ada"), make_player("Bo")
    game = win(start(ada, level="medium"), ms=40_000)
    win_with_beacons(start(bo, level="medium"), ms=20_000)
    page = new_page(phone=True)
    page.goto("/leaderboards/times/?level=medium")
    expect(names(page)).to_have_text(["Bo", "Ada"])

    page.get_by_role("link", name="NF", exact=True).click()
    expect(names(page)).to_have_text(["Ada"])
    figures = [
        str(game.three_bv),
        f"{game.three_bv / 40:.2f}",
        f"{game.three_bv / game.clicks:.0%}",
    ]
    expect(page.locator("td.figure:visible")).to_have_text(figures)
    page.get_by_role("link", name="Efficiency").click()
    expect(names(page)).to_have_text(["Ada", "Bo"])
    page.get_by_role("link", name="Win streak").click()
    expect(page.locator(f"{LIVE} .score")).to_have_text(["1 win", "1 win"])

    with playing(site, bo) as tab:
        tab.start(mode="classic", level="medium", x=8, y=8)
        tab.win()
    expect(page.locator(f"{LIVE} .score")).to_have_text(["2 wins", "1 win"])


def test_my_row_far_down_follows_changes_above_it(new_page):
    players = [make_player(f"Player {n}") for n in range(30)]
    games = [win(start_daily(player), ms=9000 + n) for n, player in enumerate(players)]
    page = new_page(user=players[-1].user)
    page.goto("/leaderboards/")
    expect(page.locator(f"{LIVE} tr.me .rank")).to_have_text("30")
    for link in page.locator(f"{LIVE} tr:not(.me) th a").all():
        link.focus()
        box = link.bounding_box()
        assert box["y"] + box["height"] <= page.locator("tr.me").bounding_box()["y"]

    # This process shares no broadcasts with the site, so the page has to heal by itself.
    set_standing(game=games[0], standing=Standing.DISQUALIFIED)
    accounts.suspend(user=players[1].user, until=None, reason="Testing")

    expect(page.locator("tr.me .rank")).to_have_text("28")
    page.locator("tr.me .rank a").click()
    expect(names(page)).to_have_text(["Player 27", "Player 28", "Player 29"])


def test_a_group_is_made_joined_by_its_link_and_left(new_page):
    ada, bo = make_player("Ada"), make_player("Bo")
    win(start_daily(bo))
    owner, guest = new_page(user=ada.user), new_page(user=bo.user, phone=True, expect_errors="404")
    owner.goto("/groups/")
    owner.get_by_label("Name of a new group").fill("The <b>office</b>")
    owner.get_by_role("button", name="Create").click()
    expect(owner.locator(LIVE)).to_contain_text("Nobody here")

    guest.goto(owner.locator("#invite").input_value())
    expect(guest.locator("h1")).to_have_text("The <b>office</b>")
    guest.get_by_role("button", name="Join the group").click()

    expect(names(owner)).to_have_text(["Bo"])
    expect(owner.locator("#group-month .score")).to_have_text(["10", "0"])
    expect(names(guest)).to_have_text(["Bo"])
    expect(owner.locator("#group-members h2")).to_have_text("2 members")

    owner.get_by_role("link", name="Hard").click()
    play = owner.get_by_role("link", name="Play today’s Daily")
    expect(play).to_have_attribute("href", "/daily/?level=hard")
    expect(owner.locator(LIVE)).to_contain_text("Nobody here")
    owner.get_by_label("The group’s name").fill("Kin")
    win(start_daily(bo, level="medium"))
    expect(owner.locator("#group-month .score")).to_have_text(["20", "0"])
    owner.get_by_role("button", name="Rename").click()
    expect(guest).to_have_title("Kin · Beaconfield")
    Notice.objects.create(player=ada, text="News.")
    owner.locator(".inbox summary").click()
    expect(owner.locator("[data-notice]")).to_be_visible()
    assert owner.title() == "Kin · Beaconfield"
    owner.keyboard.press("Escape")
    owner.get_by_role("button", name="Remove Bo").click()
    expect(guest.get_by_role("main")).to_contain_text("you are not in it")
    expect(guest.locator("#group-members")).to_have_count(0)


def test_a_history_is_filtered_as_its_menus_change(new_page):
    ada = make_player("Ada L")
    win(start(ada))
    lose(start(ada, level="medium"))
    page = new_page()
    page.goto("/players/ada l/")
    page.get_by_role("link", name="All games").click()

    page.get_by_label("Outcome").select_option("Lost")

    expect(page.locator(".games tbody th a")).to_have_text(["Medium classic"])
    assert "outcome=lost" in page.url


def test_a_history_gives_times_in_the_viewers_zone(new_page):
    win(start(make_player("Ada"), started_at=datetime(2026, 3, 1, 20, 5, tzinfo=UTC)))
    page = new_page(timezone_id="Asia/Tokyo", locale="en-GB")
    page.goto("/players/Ada/games/")
    expect(page.locator(".games time")).to_have_text("2 Mar 2026, 05:05")
    page.get_by_label("Outcome").select_option("Won")
    page.wait_for_url("**outcome=won*")
    expect(page.locator(".games time")).to_have_text("2 Mar 2026, 05:05")


@pytest.mark.parametrize("look", [{}, {"phone": True, "dark": True}], ids=["desktop", "phone"])
def test_every_page_is_accessible_and_fits_the_window(new_page, look):
    ada, bo = make_player("Ada"), make_player("Wolfeschlegelsteinhausen WWWWW")
    for n, player in enumerate((ada, bo), 1):
        win(start_daily(player, ago(1)), ms=9000 * n)
        win(start_daily(player), ms=9000 * n)
        win(start_platform(player, 1))
        win(start_platform(player, 2), hinted=True)
        for level in ("easy", "medium", "hard"):
            win(start(player, level=level), ms=40_000 * n)
    group = services.create_group(owner=ada, name="W" * 40)
    services.join_group(group=group, player=bo)
    follows.follow(follower=ada, followed=bo)
    page = new_page(user=ada.user, **look)
    boards = ("daily/", "daily/archive/", "times/?level=sum", "streaks/", "times/", "mastery/")
    for path in (
        *("/daily/", "/expedition/", "/expedition/?platform=2", "/groups/"),
        *(f"/leaderboards/{board}" for board in boards),
        *(f"/players/{bo.name}/", "/players/Ada/games/", group.get_absolute_url()),
        f"/leaderboards/daily/?among={group.pk}",
    ):
        page.goto(path)
        if path == "/daily/":
            page.wait_for_selector(".result")
        assert_accessible(page)
        assert_fits_the_width(page)
