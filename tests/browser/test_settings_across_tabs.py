"""Open pages follow settings that are saved in another tab, and never undo them."""

from playwright.sync_api import expect

from accounts.models import Player
from tests.browser.helpers.pages import button, navigate_by, press
from tests.browser.helpers.table import open_game, part, settled
from tests.support.waiting import wait_until


def saved(*names):
    preferences = Player.objects.get().preferences
    return [preferences.get(name) for name in names]


def choose_classic(page):
    press(page, "Skin & keys")
    page.get_by_label("Classic", exact=True).check()
    press(page, "Save")
    wait_until(lambda: saved("skin") == ["classic"], seconds=30)


def test_a_board_and_a_half_filled_settings_page_follow_another_tab(new_page):
    page = open_game(new_page)
    board, form = page.context.new_page(), page.context.new_page()
    board.goto("/?level=medium")
    settled(board, "ready")
    form.goto("/accounts/settings/")
    form.get_by_label("Question marks").check()

    choose_classic(page)

    expect(button(board, "Flag")).to_be_visible()
    expect(form.get_by_label("Classic", exact=True)).to_be_checked()
    navigate_by(form, "Save")
    assert saved("skin", "question_marks") == ["classic", True]


def test_an_open_dialog_keeps_its_preview_and_follows_when_it_closes(new_page):
    page = open_game(new_page)
    other = page.context.new_page()
    other.goto("/?level=medium")
    press(other, "Skin & keys")
    other.get_by_label("Tenths on the clock").check()

    choose_classic(page)

    expect(part(other, "clock")).to_have_text("0:00.0")
    press(other, "Save")
    expect(button(other, "Flag")).to_be_visible()
    expect(part(other, "clock")).to_have_text("0:00.0")
    wait_until(lambda: saved("skin", "tenths") == ["classic", True], seconds=30)


def test_back_shows_the_settings_that_a_later_page_saved(new_page):
    page = open_game(new_page)
    page.goto("/accounts/settings/")
    page.goto("/")
    choose_classic(page)
    page.go_back()
    expect(page.get_by_label("Classic", exact=True)).to_be_checked()
