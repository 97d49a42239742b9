"""The header's menu and inbox, and the word for browsers that are too old."""

from playwright.sync_api import expect

from moderation.models import Notice
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.pages import assert_never_reloaded, press, watch_for_reload
from tests.browser.helpers.table import (
    centre_of,
    hit_a_mine,
    moves_made,
    open_game,
    part,
    stored_game,
)
from tests.games.support import make_player

NARROWEST_WITHOUT_A_MENU_BUTTON = {"width": 1024, "height": 800}
FLOAT_A_MESSAGE_EVERYWHERE = """(message) => {
  message.classList.add("afloat");
  Object.assign(message.style, { inset: 0, width: "auto", height: "auto", pointerEvents: "auto" });
}"""


def tell(player, *texts):
    Notice.objects.bulk_create(Notice(player=player, text=text) for text in texts)


def test_the_inbox_follows_a_game_and_is_emptied_by_keyboard(new_page):
    page = open_game(new_page, phone=True, network_errors=True)
    watch_for_reload(page)
    player, count = stored_game(page).player, page.locator(".inbox-count")
    inbox, notices = page.locator(".inbox summary"), page.locator("[data-notice]")
    expect(count).to_have_count(0)

    tell(player, "One.")
    inbox.tap()
    expect(notices).to_be_visible()
    expect(part(page, "veil")).to_be_visible()
    page.touchscreen.tap(*centre_of(page, 3, 5))
    expect(notices).to_be_hidden()
    expect(part(page, "veil")).to_be_hidden()
    assert moves_made(page) == []

    tell(player, "Two.", "Three.", "W" * 80)
    hit_a_mine(page)
    expect(count).to_have_text("4")
    expect(page.get_by_role("main").locator("[data-notice]")).to_have_count(0)
    inbox.press("Enter")
    expect(inbox).to_have_accessible_name("Inbox 4 notices")
    assert_accessible(page)
    assert_fits_the_width(page)

    page.keyboard.press("Tab")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.get_by_text("That could not be dismissed.")).to_be_visible()
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(count).to_have_text("3")
    expect(notices.filter(has_text="Three.").get_by_role("button")).to_be_focused()
    press(page, "Dismiss all")
    expect(page.get_by_text("No notices.")).to_be_visible()
    expect(inbox).to_be_focused()
    assert not player.notices.exists()
    assert_never_reloaded(page)


def test_the_menu_lies_above_a_floating_message_and_closes_again(new_page):
    page = open_game(new_page, phone=True)
    menu, guide = page.get_by_text("Menu", exact=True), page.get_by_role("link", name="Guide")
    part(page, "message").evaluate(FLOAT_A_MESSAGE_EVERYWHERE)
    for close in (
        lambda: page.keyboard.press("Escape"),
        lambda: page.get_by_role("grid", include_hidden=True).dispatch_event("focusin"),
        lambda: page.locator(".inbox summary").press("Enter"),
    ):
        menu.press("Enter")
        guide.tap(trial=True)
        close()
        expect(guide).to_be_hidden()

    menu.press("Enter")
    expect(part(page, "veil")).to_be_visible()
    page.set_viewport_size(NARROWEST_WITHOUT_A_MENU_BUTTON)
    expect(part(page, "veil")).to_be_hidden()
    page.locator(".own-name bdi").evaluate("(name) => { name.textContent = 'W'.repeat(20); }")
    page.locator(".inbox summary").tap(trial=True)

    compete, races = page.locator("summary.compete"), page.get_by_role("link", name="Races")
    learn = page.locator("summary.learning").bounding_box()
    for close in (
        lambda: page.keyboard.press("Escape"),
        lambda: page.touchscreen.tap(*centre_of(page, 3, 5)),
        lambda: page.touchscreen.tap(learn["x"] + learn["width"] + 20, 25),  # Between two links.
        lambda: [page.keyboard.press("Tab") for _ in range(3)],
        lambda: page.locator(".own-name").tap(),
    ):
        compete.press("Enter")
        page.keyboard.press("Tab")
        expect(races).to_be_focused()
        close()
        expect(races).to_be_hidden()
    expect(page.get_by_role("link", name="Account")).to_be_in_viewport(ratio=1)
    assert moves_made(page) == []
    assert_accessible(page)


def test_the_menu_and_the_inbox_work_without_javascript(new_page):
    player = make_player("ada")
    tell(player, "One.")
    page = new_page(user=player.user, phone=True, java_script_enabled=False)
    page.goto("/")
    page.get_by_text("Menu", exact=True).tap()
    page.get_by_role("navigation", name="Site").get_by_role("link", name="Guide").tap()
    page.wait_for_url("/guide/")
    page.locator(".inbox summary").tap()
    with page.expect_navigation(url="/guide/"):
        press(page, "Dismiss")
    assert not player.notices.exists()
    page.set_viewport_size(NARROWEST_WITHOUT_A_MENU_BUTTON)
    page.locator("summary.compete").tap()
    page.get_by_role("link", name="Tournaments").tap()
    page.wait_for_url("/tournaments/")


def test_only_a_browser_that_is_too_old_is_told_so(new_page):
    page = new_page(phone=True)
    told = page.get_by_text("This browser is too old")
    page.goto("/guide/")
    expect(told).to_be_hidden()
    for lack in (
        "delete window.OffscreenCanvas",
        "CSS.supports = () => false",
        "delete Array.prototype.toReversed",
    ):
        old = page.context.new_page()
        old.add_init_script(lack)
        old.route("**/*.js", without_modules)
        old.goto("/guide/")
        expect(old.get_by_text("This browser is too old")).to_be_in_viewport()


def without_modules(route):
    if route.request.url.endswith("/old-browser.js"):
        route.continue_()
    else:
        route.fulfill(content_type="text/javascript", body="")
