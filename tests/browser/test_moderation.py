"""From a player's report to another player's open leaderboard, and from a hold to its appeal."""

import random
import re
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from games.models import Game, Standing
from moderation import cases, services
from stats.groups import services as groups
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.leaderboards import names
from tests.browser.helpers.pages import assert_never_reloaded, press, watch_for_reload
from tests.browser.helpers.table import settled, win_by_clicking
from tests.games.support import make_player, start, win
from tests.moderation.players import fresh_board, layout_knower
from tests.moderation.support import acts, checked, make_moderator, make_room, play
from tests.stats.support import start_daily


def open_leaderboard(new_page, path, player):
    page = new_page(user=player.user)
    page.goto(path)
    watch_for_reload(page)
    return page


def decide(page, button, reason):
    page.get_by_label("Reason").fill(reason)
    press(page, button)


def in_bulk(page, action, reason):
    page.locator("#action-toggle").check()
    page.locator("select[name=action]").select_option(label=action)
    press(page, "Go")
    decide(page, action, reason)


def test_a_reported_result_leaves_an_open_leaderboard_and_returns_when_restored(new_page):
    cheat, reporter, onlooker = map(make_player, ("Cheat", "Rita", "Otto"))
    win(start(cheat), ms=4_000)
    win(start(onlooker), ms=25_000)
    leaderboard = open_leaderboard(new_page, "/leaderboards/times/", onlooker)
    expect(names(leaderboard)).to_have_text(["Cheat", "Otto"])

    rita = new_page(user=reporter.user)
    rita.goto("/leaderboards/times/")
    rita.locator("tr", has_text="Cheat").locator(".score a").click()
    rita.get_by_role("link", name="Report this result").click()
    rita.get_by_label("What is wrong?").fill("It opens cells in reading order.")
    rita.get_by_role("button", name="Send the report").click()
    expect(rita.get_by_text("A moderator will look at it.")).to_be_visible()

    admin_page = new_page(user=make_moderator())
    admin_page.goto("/admin/")
    admin_page.get_by_role("link", name="Review the oldest").click()
    expect(admin_page.get_by_text("It opens cells in reading order.")).to_be_visible()
    expect(admin_page.get_by_role("heading", name="History of Cheat")).to_be_visible()
    expect(admin_page.locator(".board")).to_be_visible()
    admin_page.get_by_role("button", name="Step forward").click()
    expect(admin_page.locator('[data-part="position"]')).to_have_text("2")
    decide(admin_page, "Disqualify", "Knew the layout.")
    expect(admin_page.get_by_text("0 cases")).to_be_visible()
    expect(names(leaderboard)).to_have_text(["Otto"])

    admin_page.goto("/admin/games/game/?standing=disqualified")
    in_bulk(admin_page, "Restore", "I was wrong.")
    expect(names(leaderboard)).to_have_text(["Cheat", "Otto"])
    assert_never_reloaded(leaderboard)
    assert acts() == ["disqualify", "restore"]


def test_a_suspended_player_is_put_out_of_their_game_and_off_an_open_daily_table(new_page):
    cheat, onlooker = make_player("Cheat"), make_player("Otto")
    win(start_daily(cheat), ms=4_000)
    win(start_daily(onlooker), ms=25_000)
    start(cheat)
    playing = new_page(user=cheat.user)
    playing.goto("/")
    settled(playing)
    leaderboard = open_leaderboard(new_page, "/leaderboards/daily/", onlooker)
    expect(names(leaderboard)).to_have_text(["Cheat", "Otto"])

    admin_page = new_page(user=make_moderator())
    admin_page.goto("/admin/moderation/dailyresult/")
    admin_page.locator("#searchbar").fill("cheat")
    admin_page.get_by_role("button", name="Search").click()
    admin_page.get_by_role("link", name="Easy Daily of").click()
    expect(admin_page.locator(".board")).to_have_count(0)
    admin_page.get_by_role("button", name="Forfeit my attempt").click()
    expect(admin_page.locator(".board")).to_be_visible()
    admin_page.get_by_role("link", name="Suspend the player").click()
    admin_page.get_by_label("For how long?").select_option(label="A day")
    decide(admin_page, "Suspend the player", "A second account.")

    expect(names(leaderboard)).to_have_text(["Otto", "Mona"])
    expect(playing.get_by_text(re.compile("suspended")).first).to_be_visible()
    playing.reload()
    expect(playing.locator(".own-name")).to_have_count(0)

    ranks = leaderboard.locator("tr[data-player] .rank")
    expect(ranks).to_have_text(["1", "–"])
    admin_page.get_by_role("link", name="Its Daily").click()
    decide(admin_page, "Void the Daily", "The board leaked.")
    expect(ranks).to_have_text(["–", "–"])


def test_a_held_player_is_told_on_the_result_screen_appeals_and_is_cleared(make_site, new_page):
    site = make_site(env={"BEACONFIELD_FAIR_PLAY": "on"})
    player = make_player("Ada")
    board = fresh_board("hard", rng := random.Random(1))
    *so_far, last = layout_knower(board, rng)
    began = timezone.now() - timedelta(milliseconds=last.at)
    start(player, level="hard", board=board, opening=so_far, started_at=began)
    page = new_page(user=player.user, site=site)
    page.goto("/")
    win_by_clicking(page)
    result = page.locator(".result")
    expect(result.locator("[data-standing=held]")).to_be_visible()
    expect(result).to_contain_text("It ranks once a moderator has cleared it")

    assert_accessible(page)

    result.get_by_role("link", name="See why").click()
    expect(page.get_by_text("while another cell was provably safe")).to_be_visible()
    page.get_by_label("Why should the result stand?").fill("I was lucky.")
    page.get_by_role("button", name="Send the appeal").click()
    expect(page.get_by_text("It is waiting for a moderator.")).to_be_visible()
    expect(page.get_by_role("button", name="Send the appeal")).to_have_count(0)

    admin_page = new_page(user=make_moderator(), site=site)
    admin_page.goto("/admin/moderation/case/")
    admin_page.get_by_role("link", name="Hard classic game").click()
    expect(admin_page.get_by_text("I was lucky.")).to_be_visible()
    decide(admin_page, "Clear", "So you were.")
    expect(admin_page.get_by_text("0 cases")).to_be_visible()
    assert Game.objects.get().standing == Standing.COUNTED

    page.goto("/leaderboards/")
    page.locator(".inbox summary").click()
    expect(page.locator("[data-notice]")).to_contain_text("was cleared")
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator("[data-notice]")).to_have_count(0)
    assert not player.notices.exists()


@pytest.mark.parametrize("look", [{}, {"phone": True, "dark": True}], ids=["desktop", "phone"])
def test_moderations_pages_are_accessible_and_fit_the_window(new_page, settings, look):
    settings.FAIR_PLAY = True
    ada, bob, mona = make_player("Ada"), make_player("Bob"), make_moderator()
    held, out = checked(play(ada)), checked(play(ada, seed=2))
    services.disqualify(game=out, by=mona, reason="No hand is that fast.")
    cases.report(thing=held, reporter=bob, text="Look at the pace.")
    cases.appeal(game=out, text="It was me.")
    group = groups.create_group(owner=bob, name="The Sappers")
    groups.join_group(group=group, player=ada)
    paths = {
        ada.user: [
            *(f"/games/{game.pk}/appeal/" for game in (held, out)),
            f"/report/group/{group.pk}/",
            f"/report/room/{make_room(bob, 'Attic').code}/",
        ],
        mona: [f"/admin/moderation/case/{held.case.pk}/change/"],
    }
    for user, own in paths.items():
        page = new_page(user=user, **look)
        for path in own:
            page.goto(path)
            assert_accessible(page)
            assert_fits_the_width(page)
