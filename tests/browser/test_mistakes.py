"""From a lost game to a puzzle that comes back."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone
from playwright.sync_api import expect

from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.table import cell
from tests.games.support import make_player
from tests.learn.mistakes.support import PAGE, blunder, shown, wrong_cell


def test_the_page_fills_by_itself_and_a_missed_puzzle_comes_back_turned(new_page):
    ada = make_player("ada")
    blunder(ada)
    page = new_page(user=ada.user, phone=True, timezone_id="Asia/Tokyo", locale="en-GB")
    page.add_init_script("Math.random = () => 0")  # <day-change> then adds no wait of its own.
    page.goto(PAGE)
    page.get_by_role("link", name="Practise").tap()
    first = shown(mistake := ada.mistakes.get())
    cell(page, *wrong_cell(first)).tap()
    expect(page.get_by_text("It comes back in a day.")).to_be_visible()

    ada.mistakes.update(due_at=datetime(2099, 1, 1, 20, tzinfo=UTC))
    page.goto(PAGE)
    expect(page.get_by_text("The next comes back on")).to_contain_text("2 Jan 2099, 05:00")
    assert_accessible(page)
    assert_fits_the_width(page)

    ada.mistakes.update(due_at=timezone.now() + timedelta(seconds=2))
    page.reload()
    page.get_by_role("link", name="Practise").tap()
    second = shown(mistake)
    assert second.view != first.view
    cell(page, *min(second.safe)).tap()
    expect(page.get_by_text("It comes back in 3 days.")).to_be_visible()
    page.get_by_role("button", name="Back to my mistakes").tap()
    expect(page.get_by_text("Nothing is due.")).to_be_visible()
