import pytest
from playwright.sync_api import expect

from games.engine import analyse
from games.engine.log import Entry, Kind, Playthrough
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.pages import next_frame, press
from tests.browser.helpers.table import (
    cell,
    cells_with,
    expect_cell,
    part,
    settled,
    stored_game,
    view_of,
    win_by_clicking,
)
from tests.games.engine.logs import careful_game
from tests.games.support import end, make_player, start, win
from tests.replays.support import WALLED, eventful_loss, store
from tests.rooms.support import deal_coop, game_of, make_room


def view_after(game, count):
    return Playthrough(game.board, game.entries()[:count]).field.view()


def expect_position(page, position):
    expect(page.locator(".replay")).to_have_attribute("data-position", str(position))
    next_frame(page)


@pytest.fixture
def lost(transactional_db):
    return eventful_loss(make_player("ada"))


@pytest.fixture
def page(new_page, lost):
    page = new_page()
    page.goto(lost.get_absolute_url())
    expect_position(page, 1)
    return page


def test_buttons_keys_and_the_scrubber_all_move_through_the_game(page, lost):
    for move, position in [
        (lambda: press(page, "Step forward"), 2),
        (lambda: page.keyboard.press("ArrowRight"), 3),
        (lambda: part(page, "scrubber").fill("5"), 5),
        (lambda: page.keyboard.press("ArrowLeft"), 4),
        (lambda: press(page, "To the start"), 0),
        (lambda: (cell(page, 0, 0).click(), page.keyboard.press("ArrowRight")), 1),
    ]:
        move()
        expect_position(page, position)
        assert view_of(page) == view_after(lost, position)
    page.keyboard.press("End")
    expect_cell(page, 4, 3, "X")
    expect_cell(page, 3, 3, "W")
    press(page, "Step back")
    expect_cell(page, 4, 3, "#")


def test_playback_follows_the_games_clock_at_the_chosen_speed(new_page, lost):
    page = new_page()
    page.clock.install(time=0)
    page.goto(lost.get_absolute_url())
    page.clock.pause_at(3600)
    page.keyboard.press("Space")
    page.clock.run_for(3800)
    expect(part(page, "position")).to_have_text("1")
    page.clock.run_for(350)
    expect(part(page, "position")).to_have_text("2")
    press(page, "Pause")
    page.clock.run_for(2000)
    expect(part(page, "position")).to_have_text("2")
    part(page, "speed").select_option("8")
    press(page, "Play")
    page.clock.run_for(200)
    expect(part(page, "position")).to_have_text("6")
    expect(part(page, "clock")).to_have_text("0:04.9")
    expect(part(page, "toggle")).to_have_attribute("aria-label", "Play")


def test_the_overlay_shows_the_odds_of_the_position_on_screen(page, lost):
    press(page, "Odds")
    for position in (1, 2):
        chances = analyse(view_after(lost, position), lost.mines).probability
        expect(cell(page, 0, 5)).to_have_attribute("data-odds", str(int(chances[0, 5] * 100 + 0.5)))
        expect(page.locator("[data-odds]")).to_have_count(len(chances))
        expect(cell(page, 0, 3)).to_have_attribute("data-odds", "100")
        press(page, "Step forward")
    page.keyboard.press("o")
    expect(page.locator("[data-odds]")).to_have_count(0)


def test_a_moment_shows_the_missed_proof_and_can_be_tried_again(page, lost):
    page.get_by_role("button", name="Needless guess 14% risk").click()
    expect_position(page, 2)
    expect(part(page, "text")).to_contain_text("No guess was needed")
    (safe,) = cells_with(page, '[data-highlight="safe"]')
    assert safe in analyse(view_after(lost, 2), lost.mines).safe
    assert cells_with(page, '[data-highlight="numbers"]')

    page.get_by_role("link", name="Try from here").click()
    settled(page, "ready")
    page.go_back()
    expect_position(page, 2)
    page.go_forward()
    press(page, "Start")
    settled(page)
    assert view_of(page) == view_after(lost, 2)
    practice = stored_game(page)
    page.reload()
    win_by_clicking(page)
    assert (stored_game(page), practice.practice) == (practice, True)
    assert_accessible(page)
    press(page, "Same field")
    settled(page)
    assert view_of(page) == view_after(lost, 2)
    page.get_by_role("link", name="Back to the replay").click()
    expect_position(page, 2)

    page.goto(practice.get_absolute_url())
    page.keyboard.press("Home")
    expect(part(page, "position")).to_have_text("0")
    expect_position(page, 2)


def test_the_counts_filter_the_moments(page):
    moments = page.locator("[data-moment]:visible")
    expect(moments).to_have_count(4)
    page.get_by_role("button", name="Wasted clicks").click()
    expect(moments).to_have_count(1)
    page.keyboard.press("n")
    expect_position(page, 3)
    expect(part(page, "text")).to_contain_text("a chord on a 1 with no beacons")


def test_a_coop_replay_says_who_made_each_move(new_page):
    ada, bob = make_player("ada"), make_player("bob")
    game = game_of(deal_coop(make_room(ada, bob, kind="coop")), ada)
    mine, other = sorted(game.board.mines)[:2]
    beacons = [Entry(Kind.BEACON, *mine, 100, seat=1), Entry(Kind.BEACON, *other, 200)]
    end(game, [*beacons, Entry(Kind.RESIGN, at=300)])
    page = new_page()
    page.goto(f"{game.get_absolute_url()}#move=2")
    expect(part(page, "title")).to_have_text("Beacon (bob)")
    expect(page.locator(".board-partner")).to_have_attribute("data-name", "bob")
    press(page, "Step forward")
    expect(part(page, "title")).to_have_text("Beacon (ada)")


def test_a_shared_board_tells_a_friend_whether_they_beat_the_time(new_page):
    eve = make_player("eve", private=True)
    game = win(start(eve, WALLED), ms=600_000)
    owner = new_page(user=eve.user, dark=True)
    owner.goto(game.get_absolute_url())
    press(owner, "Share this board")
    address = owner.get_by_label("Your link").input_value()
    assert_accessible(owner)

    friend = new_page(phone=True)
    friend.goto(address)
    expect(friend.locator("[data-to-beat]")).to_contain_text("10:00.000")
    assert_accessible(friend)
    press(friend, "Start")
    win_by_clicking(friend)
    expect(part(friend, "text")).to_contain_text("You beat the time by")


@pytest.mark.parametrize(("phone", "dark"), [(False, False), (True, True)])
def test_a_hard_replay_fits_the_window_and_is_accessible(new_page, phone, dark):
    game = store(make_player("ada"), *careful_game(3, guess_rate=0.2), level="hard")
    page = new_page(phone=phone, dark=dark)
    page.goto(game.get_absolute_url())
    page.locator('[data-topic="needless"] [data-moment]').first.click()
    expect(page.locator('[data-highlight="safe"]')).to_be_in_viewport()
    expect(part(page, "text")).to_be_in_viewport()
    assert page.locator('[data-highlight="safe"]').bounding_box()["width"] >= 16
    assert part(page, "slab").evaluate("(slab) => slab.scrollWidth <= slab.clientWidth")
    assert_fits_the_width(page)
    assert_accessible(page)
