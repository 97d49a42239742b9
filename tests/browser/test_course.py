from playwright.sync_api import expect

from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.pages import assert_never_reloaded, button, watch_for_reload
from tests.browser.helpers.table import cell, part
from tests.learn.course.support import board_of, closed_cells, right_moves

KEEP_THE_QUESTION = "addEventListener('solving:question', (e) => { window.question = e.detail; })"


def shown_board(page):
    return board_of(page.evaluate("window.question"))


# By key: on a quick machine a second click at the same place would be dropped as a double one.
def press(page, name):
    button(page, name).press("Enter")


def navigate_by(page, name, role="link"):
    with page.expect_navigation():
        page.get_by_role("main").get_by_role(role, name=name).press("Enter")


def go_on(page, label):
    press(page, label)
    expect(page.locator(".solving")).to_have_attribute("data-verdict", "")


def lose_the_last_board(route):
    if "solved=2" in route.request.post_data:
        route.abort()
    else:
        route.continue_()


def solve(page):
    for kind, x, y in right_moves(shown_board(page)):
        if kind == "beacon":
            cell(page, x, y).click(button="right")
        else:
            cell(page, x, y).tap()
    expect(part(page, "text")).to_contain_text("Right")


def test_a_newcomer_on_a_phone_goes_from_the_front_page_through_a_lesson(new_page):
    page = new_page(phone=True, expect_errors="ERR_FAILED")
    page.add_init_script(KEEP_THE_QUESTION)
    page.goto("/")
    navigate_by(page, "New to this?")
    navigate_by(page, "Chording")
    expect(page.locator("[data-highlight=numbers]")).to_have_count(1)
    with page.expect_response("**/deal/"):
        navigate_by(page, "Your turn")

    puzzle = shown_board(page).puzzle
    cell(page, *min(closed_cells(puzzle) - puzzle.safe)).tap()
    expect(page.locator("[data-highlight=wrong]")).to_have_attribute("data-state", "*")
    assert_accessible(page)
    assert_fits_the_width(page)
    with page.expect_response("**/deal/"):
        page.reload()
    assert shown_board(page).puzzle == puzzle
    watch_for_reload(page)
    solve(page)
    expect(page.locator(".lesson-progress b")).to_have_text("0")
    go_on(page, "Another board")
    solve(page)
    # The last board, which is fetched ahead, is lost on its way. Next must ask for it again.
    page.route("**/deal/", lose_the_last_board)
    with page.expect_event("requestfailed"):
        go_on(page, "Next board")
    page.unroute("**/deal/")
    solve(page)
    go_on(page, "Next board")
    solve(page)
    assert_never_reloaded(page)
    navigate_by(page, "Finish the lesson", role="button")

    navigate_by(page, "Next: Taking known mines off a number")
    press(page, "Next")
    expect(page.get_by_text("Step 2 of")).to_be_visible()
    navigate_by(page, "Your turn")
    solve(page)
    expect(page.locator(".lesson-progress b")).to_have_text("1")
