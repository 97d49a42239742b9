"""What was played offline, on a shared device and over a link that fails."""

from playwright.sync_api import expect

from games.models import Game
from tests.accounts.support import PASSWORD, make_user
from tests.browser.helpers.accounts import sign_in
from tests.browser.helpers.pages import navigate_by
from tests.games.offline.support import FIRST, record

CALL = """async ([name, argument]) => {
  const { src } = document.querySelector("[data-owner]");
  const saved = await import(new URL("../games/offline/saved.js", src));
  return saved[name](argument);
}"""
SETTINGS = "/accounts/settings/"


def saved(page, name, argument=None):
    return page.evaluate(CALL, [name, argument])


def kept_ids(page):
    return [game["id"] for game in saved(page, "savedGames")]


def test_games_and_settings_arrive_once_through_failures(new_page):
    ada = make_user("Ada")
    page = new_page(user=ada, network_errors=True, expect_errors="status of (400|503)")
    page.goto(SETTINGS)
    assert not page.evaluate("performance.getEntries().some(({name}) => /upload/.test(name))")
    running = record(entries=[FIRST], over=False)
    for game in (record(started_at=0), record(), record(level="hard"), running):
        assert saved(page, "saveGame", game)
    saved(page, "keepPreferences", {"theme": "dark"})
    assert saved(page, "rememberedPreferences")["long_press_ms"] == 350

    def lose_the_answer(route):
        route.fetch()
        route.abort()

    for failure in (lambda route: route.fulfill(status=503, body="Busy"), lose_the_answer):
        page.route("**/offline/upload/", failure, times=1)
        with page.expect_console_message(lambda message: message.type == "error"):
            page.reload()
        assert len(kept_ids(page)) == 4
    assert Game.objects.count() == 1
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate("new FormData(document.querySelector('.settings')).get('theme')") == "dark"

    page.reload()
    notice = page.locator(".upload-notice")
    expect(notice).to_contain_text("2 offline games are now in your history.")
    expect(notice).to_contain_text("An offline game could not be kept. Hard is 30 × 16")
    assert kept_ids(page) == [running["id"]]
    assert saved(page, "changedPreferences") == {}
    assert saved(page, "rememberedPreferences")["theme"] == "dark"
    notice.get_by_role("link").click()
    expect(page.get_by_role("link", name="5 × 5 Offline")).to_have_count(2)

    further = running | {"entries": [FIRST, [3, 0, 3, 500]]}
    assert saved(page, "saveGame", further)
    assert not saved(page, "saveGame", running | {"entries": [FIRST, [3, 4, 3, 600]]})
    assert saved(page, "runningGame") == further
    saved(page, "forgetGame", running["id"])
    assert not saved(page, "saveGame", further)


def test_a_shared_device_keeps_each_players_games_apart(new_page):
    ada, bob = make_user("Ada"), make_user("Bob")
    page = new_page()

    def come(name):
        page.goto(f"/accounts/login/?next={SETTINGS}")
        sign_in(page, name)
        page.wait_for_load_state()

    page.goto(SETTINGS)
    begun_as_guest = record(over=False)
    saved(page, "saveGame", begun_as_guest)
    come("Ada")
    assert saved(page, "runningGame") == begun_as_guest
    adas_token = saved(page, "currentOwner")
    page.goto("/guide/")
    page.goto("/accounts/")
    navigate_by(page, "Sign out")
    assert kept_ids(page) == []
    page.go_back()
    page.go_back()  # The guide, from the browser's cache.
    assert saved(page, "currentOwner") == "guest"

    # A tab that was left open ends the game, which is still Ada's.
    assert saved(page, "saveGame", begun_as_guest | {"over": True})
    come("Bob")
    assert kept_ids(page) == []
    saved(page, "saveGame", record(over=False))
    page.goto("/accounts/delete/")
    assert not bob.player.games.exists()
    page.get_by_role("main").locator("[type=password]").fill(PASSWORD)
    with page.expect_navigation():
        page.get_by_role("main").locator("button.danger").click()
    assert page.evaluate("Object.keys(localStorage).filter((key) => /^offline:/.test(key))") == [
        f"offline:{adas_token}:{begun_as_guest['id']}"
    ]

    come("Ada")
    expect(page.locator(".upload-notice")).to_contain_text("Your offline game is now in")
    assert Game.objects.get().player == ada.player
