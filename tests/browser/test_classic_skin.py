"""The Classic skin: its tiles, its words, and the dialog that chooses it."""

import pytest
from playwright.sync_api import expect

from accounts.models import Player
from rooms.models import Room
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.pages import assert_never_reloaded, next_frame, press, watch_for_reload
from tests.browser.helpers.rooms import enter, lane, under_way
from tests.browser.helpers.table import (
    PIXEL,
    cell,
    click,
    expect_cell,
    hit_a_mine,
    moves_made,
    open_game,
    part,
    settled,
    stored_game,
)
from tests.games.support import make_player
from tests.support.waiting import wait_until

CLASSIC = {"skin": "classic"}
GREY = [0xC3] * 3
# Hidden text counts too: a dialog may yet be opened.
STRAYS = r"""() => {
  const all = [...document.querySelectorAll("body *:not(script, noscript, bdi)")];
  const texts = all.flatMap((element) => [
    ...[...element.childNodes].map((node) => (node instanceof Text ? node.data : "")),
    ...["aria-label", "title", "alt", "placeholder"].map((name) => element.getAttribute(name)),
  ]);
  return texts.filter((text) => /beacon(?!field)/i.test(text ?? ""));
}"""
FIRST_TILE_DRAWN = """
  const put = CanvasRenderingContext2D.prototype.putImageData;
  CanvasRenderingContext2D.prototype.putImageData = function (tile, ...rest) {
    const middle = 4 * (tile.width + 1) * (tile.width >> 1);
    window.firstTile ??= [...tile.data.slice(middle, middle + 3)];
    put.call(this, tile, ...rest);
  };
"""


def colour_at(page, x, y):
    next_frame(page)
    return page.evaluate(PIXEL, [x, y])


def picture(page):
    next_frame(page)
    return page.locator(".board canvas").evaluate("(canvas) => canvas.toDataURL()")


def test_a_guest_changes_skin_in_mid_game_and_keeps_it_with_no_flash(new_page):
    page = new_page()
    page.goto("/?level=hard")
    click(page, 15, 8)
    settled(page)
    assert not page.evaluate("performance.getEntries().some(({name}) => /settings/.test(name))")
    x, y = min(stored_game(page).board.mines)
    watch_for_reload(page)

    press(page, "Skin & keys")
    page.get_by_label("Classic").check()
    expect(part(page, "beacon")).to_have_text("Flag")
    press(page, "Cancel")
    expect(part(page, "beacon")).to_have_text("Beacon")
    expect(part(page, "veil")).to_be_hidden()

    press(page, "Skin & keys")
    page.get_by_label("Classic").check()
    assert_accessible(page)
    press(page, "Save")
    expect_cell(page, 15, 8, "0")
    assert colour_at(page, x + 0.5, y + 0.5) == GREY
    click(page, x, y, button="right")
    assert moves_made(page) == ["BEACON"]
    assert colour_at(page, x + 0.5, y + 0.38) == [0xF0, 0x10, 0x10]
    assert_never_reloaded(page)

    wait_until(lambda: Player.objects.get().preferences.get("skin") == "classic", seconds=30)
    page.add_init_script(FIRST_TILE_DRAWN)
    page.reload()
    settled(page)
    assert page.evaluate("firstTile") == GREY


def test_classic_says_flag_on_every_page_and_leaves_names_alone(new_page):
    page = open_game(new_page, preferences=CLASSIC, name="Red Beacon", phone=True, dark=True)
    click(page, 3, 3, button="right")
    expect(cell(page, 3, 3)).to_have_accessible_name("flag, row 4, column 4")
    part(page, "beacon").click()
    expect(page.locator(".board [aria-live]")).to_have_text("Flag mode")
    click(page, 2, 2, button="middle")
    expect(part(page, "text")).to_contain_text("Your chord trusted a wrong flag.")
    expect(part(page, "result")).not_to_be_empty()
    assert set(page.evaluate(STRAYS)) == {"Red Beacon"}
    assert_accessible(page)
    assert_fits_the_width(page)

    page.goto(f"{stored_game(page).get_absolute_url()}#move=1")
    expect(page.locator(".review")).to_contain_text("Wrong flags")
    expect(part(page, "text")).to_contain_text("A flag is about to go on a safe cell.")
    expect(page.locator(".own-name")).to_have_text("Red Beacon")
    assert set(page.evaluate(STRAYS)) == {"Red Beacon"}
    assert_accessible(page)

    for path in ("/guide/", "/accounts/settings/", "/leaderboards/", "/daily/", "/offline/"):
        page.goto(path)
        next_frame(page)
        assert set(page.evaluate(STRAYS)) <= {"Red Beacon"}, path
    page.goto("/guide/")
    expect(page.locator(".guide")).to_contain_text("Can I put Beaconfield on my home screen?")


def test_partners_each_read_one_shared_feed_in_their_own_words(new_page):
    player = make_player("Beacon")
    player.preferences = CLASSIC | {"focus_mode": True}
    player.save()
    classic = new_page(user=player.user)
    classic.goto("/races/")
    press(classic, "Co-op room")
    press(classic, "Start the board")
    settled(classic)
    expect(lane(classic, "Beacon")).to_be_hidden()
    stone = enter(new_page, Room.objects.get())
    press(stone, "Join the board")
    under_way(stone)
    hit_a_mine(classic)
    # The room's page is back from focus mode, and Space has no game to deal.
    expect(lane(classic, "Beacon")).to_be_visible()
    expect(lane(classic, "Beacon")).to_contain_text("0 flags")
    expect(lane(stone, "Beacon")).to_contain_text("0 beacons")
    classic.keyboard.press("Space")
    settled(classic, "lost")

    classic.goto(f"{stored_game(classic).get_absolute_url()}#move=99")
    expect(part(classic, "title")).to_contain_text("(Beacon)")


def test_niches_follow_the_skin_until_they_are_set(new_page):
    page = open_game(new_page)
    pictures = {}
    for skin in ("Stone", "Classic"):
        for niches in ("Automatic", "On", "Off"):
            page.get_by_role("button", name="Skin & keys").press("Enter")
            page.get_by_label(skin, exact=True).check()
            page.get_by_role("group", name="Niches").get_by_label(niches).check()
            page.get_by_role("button", name="Save").press("Enter")
            settled(page)
            expect_cell(page, 2, 2, "1")
            pictures[skin, niches] = picture(page)
    assert len(set(pictures.values())) == 4
    assert pictures["Stone", "Automatic"] == pictures["Stone", "On"]
    assert pictures["Classic", "Automatic"] == pictures["Classic", "Off"]


@pytest.mark.service_worker
def test_the_dialog_opens_with_no_connection_and_the_offline_page_follows(new_page):
    page = open_game(new_page, network_errors=True)
    page.wait_for_function("() => navigator.serviceWorker.controller")
    page.context.set_offline(True)
    press(page, "Skin & keys")
    page.get_by_label("Classic").check()
    press(page, "Save")

    page.goto("/offline/?level=hard")
    expect(part(page, "beacon")).to_have_text("Flag")
    expect(page.locator(".table-slab")).to_have_css("opacity", "1")
    assert colour_at(page, 0.5, 0.5) == GREY
    assert Player.objects.get().preferences == {}

    page.context.set_offline(False)
    page.goto("/guide/")
    expect(page.locator(".key-list")).to_contain_text("Set or lift a flag")
    expect(page.locator(".board").first).to_have_css("opacity", "1")
    wait_until(lambda: Player.objects.get().preferences.get("skin") == "classic", seconds=30)
