import pytest
from playwright.sync_api import expect

from games.models import Game
from tests.browser.helpers.accessibility import assert_accessible
from tests.browser.helpers.pages import navigate_by
from tests.games.support import make_player
from tests.replays.imports.support import avf, evf, rmv


def choose(page, files):
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.get_by_label("Replay files").set_input_files(chosen)


@pytest.mark.parametrize("phone", [False, True])
@pytest.mark.service_worker
def test_replays_are_imported_from_the_history_then_shared_and_deleted(new_page, phone):
    page = new_page(user=make_player("ada").user, phone=phone, dark=phone)
    page.goto("/statistics/games/")
    navigate_by(page, "Import replays", "link")
    choose(page, {f"{number}.evf": b"x" for number in range(101)})
    expect(page.locator("#import-progress")).to_contain_text("That is 101 files")

    choose(page, {"one.avf": avf(), "two.rmv": rmv(), "cut.evf": evf()[:59]})
    navigate_by(page, "Import")
    results = page.locator("#import-results")
    expect(results).to_contain_text("2 imported, 1 refused")
    assert_accessible(page)

    history = page.context.new_page()
    history.goto("/statistics/games/")
    games = history.get_by_role("region", name="Games")
    assert games.evaluate("(box) => box.scrollWidth - box.clientWidth") == 0

    results.get_by_role("link").first.click()
    expect(page.get_by_text("Only you see this")).to_be_visible()
    assert_accessible(page)
    navigate_by(page, "Share this game")
    page.get_by_role("link", name="Watch the replay").click()
    navigate_by(page, "Stop sharing")
    page.get_by_text("Delete this game").click()
    navigate_by(page, "Delete")
    expect(page.get_by_text("has been deleted")).to_be_visible()
    assert Game.objects.count() == 1
