"""The second half of a double click does nothing, whatever the first has put under it."""

import pytest
from playwright.sync_api import expect

from tests.browser.helpers.double_click import double_click, middle_of
from tests.browser.helpers.pages import button
from tests.browser.helpers.table import centre_of, moves_made, open_game, part, settled
from tests.games.support import make_player


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "touch"])
def test_start_and_resume_dig_nothing_and_hint_spends_one(new_page, touch):
    page = new_page(user=make_player("Ada").user, phone=touch)
    page.goto("/daily/")

    def twice(control, done, **options):
        def between():
            done()
            settled(page)

        double_click(page, middle_of(control), between=between, touch=touch, **options)

    def unveiled():
        expect(part(page, "veil")).to_be_hidden()

    def hints_left(count):
        return lambda: expect(part(page, "hints")).to_have_text(str(count))

    twice(button(page, "Start"), unveiled)
    assert moves_made(page) == []

    page = open_game(new_page, "\n".join(["." * 9] * 2 + ["*.*.*.*.*"] * 7), phone=touch, name="Bo")
    part(page, "pause").click()
    twice(button(page, "Resume"), unveiled)
    assert moves_made(page) == []
    twice(part(page, "hint"), hints_left(2))
    assert moves_made(page) == ["HINT"]
    part(page, "pause").click()
    twice(button(page, "Resume"), unveiled, gap=0.6)
    settled(page, "lost")  # A click that comes later counts, and there is a mine under the button.


def test_a_double_tap_on_the_overview_only_zooms(new_page):
    page = open_game(new_page, None, level="hard", phone=True)

    def zoomed():
        expect(part(page, "zoom")).to_have_attribute("aria-pressed", "true")

    double_click(page, centre_of(page, 20, 8), between=zoomed, touch=True)
    assert moves_made(page) == []


def test_the_second_half_is_ignored_on_the_next_page_too(new_page):
    page = new_page()
    page.add_init_script("document.addEventListener('click', () => { window.clicked = true; })")
    page.goto("/guide/")
    link = page.get_by_role("navigation", name="Site").get_by_role("link", name="Leaderboards")
    double_click(page, middle_of(link), between=lambda: page.wait_for_url("**/leaderboards/**"))
    assert page.evaluate("window.clicked") is None


def test_a_form_is_not_sent_again_while_it_is_on_its_way(new_page):
    page = new_page(user=make_player("Ada").user)
    sent = []

    def keep_the_page(route):
        sent.append(route.request.post_data)
        route.fulfill(status=204)

    page.route("**/groups/new/", keep_the_page)
    page.goto("/groups/")
    page.get_by_label("Name of a new group").fill("Club")
    with page.expect_response("**/groups/new/"):
        page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.get_by_label("A player’s name").fill("Nobody")
    page.keyboard.press("Enter")
    expect(page.locator("body")).to_contain_text("There is no player named")
    assert len(sent) == 1
