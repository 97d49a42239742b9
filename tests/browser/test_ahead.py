"""Numbers that were sent ahead, and play through a drop. The link has 150 ms of round trip."""

import re

import pytest
from playwright.sync_api import expect

from games import services
from games.engine.ahead import Ahead
from games.engine.log import Kind, Playthrough
from tests.browser.helpers.pages import next_frame, set_hidden
from tests.browser.helpers.table import (
    cell,
    cells_with,
    click,
    expect_cell,
    moves_made,
    open_game,
    part,
    settled,
    stored_game,
    view_of,
)
from tests.games.support import winning_cells
from tests.support.waiting import wait_until

COUNT_NOTES = """() => {
  window.notes = 0;
  const { start } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (at) { notes++; start.call(this, at); };
}"""

NEVER_CONNECT = """() => {
  window.Real = WebSocket;
  window.WebSocket = class { static OPEN = 1; close() {} };
}"""


@pytest.fixture
def ranked(new_page, link):
    """A page that controls the clock of a game that could rank."""
    page = open_game(new_page, None, level="medium", site=link, network_errors=True)
    click(page, *max(stored_game(page).board.mines), "right")
    settled(page)
    return page


def field_of(game):
    return Playthrough(game.board, game.entries()).field


def known_and_unknown(game):
    """Safe cells: those that have been sent ahead, and those that have not."""
    known = [(x, y) for x, y, _ in Ahead(field_of(game)).cells()]
    return known, [place for place in winning_cells(game) if place not in known]


def test_known_cells_show_with_no_answer_until_one_open_has_to_wait(new_page, link):
    page = open_game(new_page, site=link, preferences={"sound": True})
    page.evaluate(COUNT_NOTES)
    link.freeze()
    click(page, 3, 2, "right")
    click(page, 2, 2)
    next_frame(page)
    assert cell(page, 3, 3).get_attribute("data-state") == "2"
    expect(page.locator(".board [aria-live]")).to_contain_text("2")
    click(page, 4, 3)
    click(page, 4, 2)
    next_frame(page)
    assert cells_with(page, "[data-pressed][data-state='#']") == {(4, 3), (4, 2)}
    assert page.evaluate("notes") == 2
    link.restore()
    assert moves_made(page) == ["BEACON", "CHORD", "OPEN", "OPEN"]
    assert view_of(page) == field_of(stored_game(page)).view()
    assert page.evaluate("notes") == 3  # The last two show together, and no answer sounds again.


def test_a_whole_cascade_shows_but_only_the_server_says_that_it_won(new_page, link):
    drawing = ".....\n.....\n**.**\n.....\n.....\n....."
    page = open_game(new_page, drawing, site=link)
    for place in [(2, 2), (2, 3)]:
        click(page, *place)
        settled(page)
    link.freeze()
    click(page, 2, 4)
    next_frame(page)
    assert cells_with(page, "[data-state='#']") == set(stored_game(page).board.mines)
    assert page.locator(".table").get_attribute("data-status") == "playing"
    link.restore()
    settled(page, "won")


def test_nothing_tells_a_known_cell_from_another(new_page):
    def looks(page):
        board = page.locator(".board")
        page.mouse.move(0, 0)
        next_frame(page)
        canvas = page.locator(".board canvas").first.evaluate("(canvas) => canvas.toDataURL()")
        return board.inner_html(), board.aria_snapshot(), canvas

    page = open_game(new_page, None, level="medium")
    assert all(known_and_unknown(stored_game(page)))
    with_ahead = looks(page)
    page.add_init_script("""window.WebSocket = class extends WebSocket {
      constructor(url) { super(String(url).replace("&ahead=1", "")); }
    }""")
    with page.expect_websocket() as opened:
        page.reload()
    settled(page)
    assert "ahead" not in opened.value.url
    assert looks(page) == with_ahead


def test_a_game_that_could_rank_is_played_through_a_drop_and_that_time_counts(ranked, link):
    page, game = ranked, stored_game(ranked)
    known, unknown = known_and_unknown(game)
    link.freeze()
    expect(part(page, "link")).to_contain_text("No answer from the site")
    link.cut()
    expect(part(page, "link")).to_contain_text("Offline")
    wait_until(lambda: game.entries()[-1].kind is Kind.AWAY)
    stop = len(game.entries())
    played = [known[0], unknown[-1]]
    for place in played:
        click(page, *place)
    click(page, *min(game.board.mines), "right")
    expect_cell(page, *known[0], str(game.board.number(*known[0])))
    expect_cell(page, *min(game.board.mines), "F")
    assert cells_with(page, "[data-pressed]") == {unknown[-1]}
    part(page, "hint").click()
    expect(part(page, "text")).to_have_text("A hint needs a connection.")
    page.evaluate("""new MutationObserver(() => { window.wasVeiled = true; })
      .observe(document.querySelector("[data-part=veil]"), { attributeFilter: ["hidden"] })""")
    link.restore()
    settled(page)
    assert page.evaluate("window.wasVeiled") is None
    away, resume, *moves = game.entries()[stop - 1 :]
    assert (resume.kind, resume.at) == (Kind.RESUME, away.at)
    assert [(move.x, move.y) for move in moves] == [*played, min(game.board.mines)]
    assert view_of(page) == field_of(game).view()


def test_a_game_that_was_stopped_before_the_drop_plays_on_and_a_hidden_tab_keeps_out(ranked, link):
    page, game, forgotten = ranked, stored_game(ranked), ranked.context.new_page()
    forgotten.goto("/")
    settled(forgotten)
    for tab in (forgotten, page):
        set_hidden(tab, True)
    settled(page)
    link.cut()
    expect(part(page, "link")).to_contain_text("Offline")
    set_hidden(page, False)
    expect(part(page, "link")).to_contain_text("Play on")
    (x, y), *_ = known_and_unknown(game)[0]
    click(page, x, y)
    expect_cell(page, x, y, str(game.board.number(x, y)))
    page.evaluate(NEVER_CONNECT)
    link.restore()
    settled(forgotten)
    assert game.entries()[-1].kind is Kind.HIDDEN
    page.evaluate("() => { window.WebSocket = Real; }")
    page.evaluate("['offline', 'online'].map((type) => dispatchEvent(new Event(type)))")
    settled(page)
    hidden, resume, move = game.entries()[-3:]
    assert (hidden.kind, resume.kind, move.kind) == (Kind.HIDDEN, Kind.RESUME, Kind.OPEN)
    # The time until the offline notice was spent out of sight, and the rest in it.
    assert hidden.at + 1500 < resume.at < move.at - 100
    expect(part(page, "veil")).to_be_hidden()


def test_what_is_played_in_a_stall_is_timed_in_a_game_that_cannot_rank_too(new_page, link):
    page = open_game(new_page, site=link, network_errors=True)
    click(page, 3, 2, "right")
    settled(page)
    link.freeze()
    expect(part(page, "link")).to_contain_text("No answer from the site")
    click(page, 3, 3)
    link.cut()
    expect(part(page, "veil")).to_contain_text("Reconnecting")
    link.restore()
    settled(page)
    away, resume, move = stored_game(page).entries()[-3:]
    assert away.kind is Kind.AWAY
    assert move.at - resume.at >= min(1500, move.at - away.at)


def test_moves_that_come_after_the_games_end_are_said_to_be_late(ranked, link):
    game = stored_game(ranked)
    link.cut()
    click(ranked, *known_and_unknown(game)[0][0])
    services.abandon(game_id=game.pk)
    link.restore()
    expect(part(ranked, "text")).to_contain_text("ended before your last moves reached the site")


@pytest.mark.service_worker
def test_a_new_field_with_no_connection_offers_the_offline_game(ranked, link):
    ranked.wait_for_function("() => navigator.serviceWorker.controller")
    link.cut()
    expect(part(ranked, "link")).to_contain_text("Play on")
    part(ranked, "restart").click()
    expect(part(ranked, "link")).to_have_text("Offline. Reconnecting…")
    ranked.get_by_role("button", name="Play offline meanwhile").click()
    expect(ranked.locator("#offline-notice")).to_be_visible()


def test_a_tab_that_is_open_already_sends_what_another_left_before_its_own_move(new_page, link):
    page = open_game(new_page, site=link, network_errors=True)
    other = page.context.new_page()
    other.goto("/")
    settled(other)
    page.route_web_socket(re.compile("/ws/play/"), swallow_opens)
    page.reload()
    settled(page)
    click(page, 5, 2)
    page.close()
    click(other, 5, 2, "right")
    settled(other, "lost")


def swallow_opens(route):
    server = route.connect_to_server()
    route.on_message(lambda message: '"open"' in message or server.send(message))


def test_closing_the_tab_does_not_take_a_waiting_open_back(ranked, link):
    game, other = stored_game(ranked), ranked.context.new_page()
    link.cut()
    expect(part(ranked, "link")).to_contain_text("Offline")
    click(ranked, *min(game.board.mines))
    ranked.close()
    link.restore()
    other.goto("/")
    settled(other, "lost")
    assert other.evaluate("Object.keys(localStorage).filter((key) => /waiting/.test(key))") == []
