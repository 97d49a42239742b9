from playwright.sync_api import expect

from tests.browser.helpers.accessibility import assert_accessible
from tests.browser.helpers.pages import CLIPBOARD, clipboard_text
from tests.browser.helpers.table import (
    click,
    open_game,
    open_some,
    part,
    settled,
    stored_game,
    view_of,
    win_by_clicking,
)
from tests.games.support import playing, winning_cells
from tests.support.waiting import wait_until
from tests.tournaments.support import enter, make_tournament


def test_a_late_spectator_sees_the_current_board_and_cannot_move(new_page):
    player = open_game(new_page, None)
    open_some(player, 4)
    game = stored_game(player)

    viewer = new_page(phone=True, dark=True)
    viewer.goto("/watch/")
    expect(viewer.get_by_role("link", name="Watch ada")).to_be_visible()
    assert_accessible(viewer)
    viewer.get_by_role("link", name="Watch ada").click()
    settled(viewer)
    assert view_of(viewer) == view_of(player)
    expect(part(player, "viewers")).to_have_text("1 watching")
    assert_accessible(viewer)

    part(player, "hint").click()
    for page in (player, viewer):
        expect(page.locator(".stepper")).to_contain_text("safe")

    onlooker = new_page()
    onlooker.goto("/watch/")
    expect(onlooker.locator(".listing")).to_contain_text("1 watching")

    moves, left = len(game.entries()), len(winning_cells(game))
    click(viewer, *min(game.board.mines))
    win_by_clicking(player)
    settled(viewer, "won")
    assert len(stored_game(player).entries()) == moves + left
    assert view_of(viewer) == view_of(player)

    player.keyboard.press("F2")
    settled(player, "ready")
    click(player, 4, 4)
    viewer.get_by_role("link", name="Watch the next game").click()
    expect(viewer.locator(".table")).to_have_attribute("data-game", str(stored_game(player).pk))


def test_a_player_copies_the_link_that_watches_their_game(new_page):
    player = open_game(new_page, None, permissions=CLIPBOARD, network_errors=True)
    offer = player.get_by_role("button", name="Copy a link to watch")
    offer.click()
    viewer = new_page()
    viewer.goto(wait_until(lambda: clipboard_text(player)))
    settled(viewer)
    assert view_of(viewer) == view_of(player)
    expect(viewer.locator("watch-link")).to_have_count(0)
    win_by_clicking(player)
    expect(player.locator("watch-link")).to_be_hidden()

    player.keyboard.press("F2")
    settled(player, "ready")
    player.context.set_offline(True)
    click(player, 4, 4)
    expect(player.locator(".table")).to_have_attribute("data-status", "playing")
    expect(offer).to_be_hidden()
    player.context.set_offline(False)
    expect(offer).to_be_visible()


def test_a_spectator_of_a_tournament_sees_the_time_that_counts(new_page, site):
    page = new_page()
    cup = make_tournament()
    [ada] = enter(cup, "ada")
    with playing(site, ada) as adas:
        adas.start(mode="best-times", tournament=cup.code, level="easy", x=4, y=4)
        adas.move("pause")
        page.goto(f"/watch/{adas.stored.pk}/")
        expect(part(page, "veilTitle")).to_have_text("Paused")
        expect(part(page, "clock")).not_to_have_text(part(page, "clock").inner_text())
        adas.win()
        expect(part(page, "text")).to_contain_text("with stops")
        expect(part(page, "clock")).to_have_text(f"0:{adas.stored.ranked_ms // 1000:02}")
