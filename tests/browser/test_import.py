import pytest
from playwright.sync_api import expect

from games.engine import Board
from games.models import Game
from tests.browser.helpers.accessibility import assert_accessible
from tests.browser.helpers.accounts import sign_up
from tests.browser.helpers.pages import press
from tests.browser.helpers.table import click, expect_cell, settled, stored_game, win_by_clicking
from tests.games.engine.samples import INPUTS
from tests.games.support import make_player, start, win
from tests.replays.support import WALLED


@pytest.mark.parametrize(("phone", "dark"), [(False, True), (True, False)])
def test_a_pasted_board_is_corrected_and_played_from_a_click_on_a_mine(new_page, phone, dark):
    page = new_page(phone=phone, dark=dark, expect_errors="status of 400")
    page.goto("/")
    page.get_by_role("link", name="Import").click()
    pasted = page.get_by_label("Paste a board")
    pasted.fill(WALLED[:-2])
    page.get_by_role("button", name="Play this board").click()
    expect(page.locator(".errorlist")).to_contain_text("Row 6 has 3 cells")
    expect(pasted).to_have_value(WALLED[:-2])
    assert_accessible(page)

    pasted.fill(" ".join(WALLED.replace("*", "x")))
    page.get_by_role("button", name="Play this board").click()
    settled(page, "ready")
    assert_accessible(page)
    click(page, 2, 3)
    win_by_clicking(page)
    game = stored_game(page)
    assert (game.board, game.practice) == (Board.from_text(WALLED), True)

    press(page, "New field")
    page.wait_for_url("**/?level=custom*")
    settled(page, "ready")
    click(page, 2, 3)
    expect_cell(page, 2, 3, "0")
    fresh = stored_game(page)
    assert (fresh.practice, fresh.width, fresh.height, fresh.mines) == (False, 5, 6, 4)
    assert "new" not in page.url


def test_a_downloaded_board_can_be_imported_again(new_page):
    game = win(start(make_player("ada")))
    page = new_page()
    page.goto(game.get_absolute_url())
    with page.expect_download() as download:
        page.get_by_role("link", name="Board (MBF)").click()
    page.get_by_role("link", name="import", exact=True).click()
    page.get_by_label("Or choose a file").set_input_files(download.value.path())
    page.get_by_role("button", name="Play this board").click()
    settled(page, "ready")
    click(page, 4, 4)
    settled(page)
    assert (stored_game(page).board, stored_game(page).level) == (game.board, "easy")


def test_a_replay_chosen_as_a_board_arrives_as_a_game(new_page):
    page = new_page()
    page.goto("/accounts/signup/")
    sign_up(page, "ada")
    page.goto("/boards/import/")
    page.get_by_label("Or choose a file").set_input_files(INPUTS / "import-own-replay.evf")
    press(page, "Play this board")
    page.wait_for_url("**/games/*/")
    assert Game.objects.get().mode == "imported"
