"""The offline page, played with the site out of reach."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from games.engine import Board
from games.engine.log import Entry, Kind, Playthrough
from games.models import Game
from tests.browser.helpers.accessibility import assert_accessible
from tests.browser.helpers.pages import assert_never_reloaded, fill_in, press, watch_for_reload
from tests.browser.helpers.slow_link import SlowLink
from tests.browser.helpers.table import (
    cell,
    click,
    expect_cell,
    open_game,
    part,
    settled,
    view_of,
)

IMPORT = """const load = (name) =>
  import(new URL(name, document.querySelector("script[src$='offline/page.js']").src));"""
RECORDS = f"async () => {{ {IMPORT} return (await load('saved.js')).savedGames(); }}"
# Plays at random, with a clock of its own, and draws the field from the referee's messages alone.
PLAY = f"""async (games) => {{ {IMPORT}
  const [{{ referee }}, {{ savedGames }}] = await Promise.all(["referee.js", "saved.js"].map(load));
  let [seed, now, shown, end] = [7, Date.now()];
  Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  Date.now = () => now;
  const below = (limit) => Math.floor(Math.random() * limit);
  const show = (message) => {{
    if (message.type === "snapshot") shown = message.view.split("\\n").map((row) => [...row]);
    for (const [x, y, cell] of message.cells ?? []) shown[y][x] = cell;
    end = message.end;
  }};
  const link = referee({{ onSnapshot: show, onChange: show, onPending() {{}}, onStatus() {{}} }});
  const told = {{}};
  for (let game = 0; game < games; game++) {{
    const board = {{ level: "custom", style: "classic", width: 8, height: 6, mines: 9 }};
    link.start({{ ...board, x: below(8), y: below(6), replaces: [] }});
    await new Promise((done) => setTimeout(done));
    const mines = savedGames().find(({{ id }}) => id === link.game).mines.map(String);
    while (!end) {{
      // Now and then the device sleeps.
      now += below(40) ? below(900) : 60_000;
      const [x, y, roll] = [below(8), below(6), below(200)];
      const careful = mines.includes(`${{x}},${{y}}`) && below(30);
      const moves = [
        [1, {{ type: "resign" }}],
        [8, {{ type: "hint" }}],
        [24, {{ type: "pause", reason: roll % 2 ? "pause" : "hidden" }}],
        [32, {{ type: "resume" }}],
        [52, {{ type: "mark", x, y, to: ["beacon", "question", "none"][roll % 3] }}],
        [90, {{ type: "chord", x, y }}],
        [200, careful ? {{ type: "mark", x, y, to: "beacon" }} : {{ type: "open", x, y }}],
      ];
      link.send(moves.find(([limit]) => roll < limit)[1]);
      await null;
    }}
    told[link.game] = {{ end, view: shown.map((row) => row.join("")).join("\\n") }};
  }}
  return savedGames().map((record) => ({{ record, ...told[record.id] }}));
}}"""
CHOOSE = f"""async (queries) => {{ {IMPORT}
  const {{ choose }} = await load("choice.js");
  const limits = JSON.parse(document.getElementById("limits").textContent);
  return queries.map((query) => (localStorage.clear(), choose(query, limits)));
}}"""
QUERIES = [
    "level=EXPERT&style=No+Guess",
    "Level=+%EF%BB%BFmedium+&STYLE=no_guess",
    "width=5&height=50&mines=%2B241",
    "level=Custom&width=&mines=007",
    "level=insane",
    "style=modern",
    "width=51",
    "height=4",
    "width=5&height=5&mines=17",
    "mines=0",
    "mines=-3",
    "width=9.5",
    "mines=1e2",
    "constructor=1",
]
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("", "SecurityError"); } });
}"""


def fold(record):
    board = Board(record["width"], record["height"], record["mines"])
    return Playthrough(board, [Entry(Kind(kind), *rest) for kind, *rest in record["entries"]])


def latest(page):
    return fold(page.evaluate(RECORDS)[-1])


def choose_level(page, name):
    page.get_by_role("navigation", name="Level").get_by_role("link", name=name).click()


@pytest.fixture
def link(site):
    with closing(SlowLink(site, round_trip=0)) as link:
        yield link


def test_the_server_reads_records_and_addresses_as_the_offline_page_does(new_page, client):
    page = new_page()
    page.goto("/offline/")
    games = page.evaluate(PLAY, 25)
    for game in games:
        play, end = fold(game["record"]), game["end"]
        field = play.field
        assert game["record"]["over"]
        assert game["view"] == end["view"] == field.view()
        assert (end["status"], end["time_ms"]) == (play.status, play.time_ms())
        assert (end["hints"], end["clicks"]) == (play.hints, play.clicks)
        assert {tuple(place) for place in end["exploded"]} == field.exploded
        assert {tuple(place) for place in end["wrong"]} == field.wrong_beacons
        assert end["three_bv"] == {"total": field.board.three_bv, "solved": field.solved_three_bv}
        assert end["no_flags"] == play.no_flags
        assert play.hints <= 3
        assert end["time_ms"] < 900 * play.number
    assert {game["end"]["status"] for game in games} == {"won", "lost", "abandoned"}
    assert {entry[0] for game in games for entry in game["record"]["entries"]} == set(Kind)

    for query, offline in zip(QUERIES, page.evaluate(CHOOSE, QUERIES), strict=True):
        client.cookies.clear()
        online = client.get(f"/?{query}").context
        assert offline["choice"] == vars(online["choice"]), query
        assert offline.get("error") == online["error"], query


@pytest.mark.service_worker
def test_a_game_is_played_with_the_site_out_of_reach_and_kept_when_it_returns(new_page, link):
    chosen = {"question_marks": True, "theme": "dark"}
    page = open_game(new_page, preferences=chosen, site=link, network_errors=True)
    page.wait_for_function("() => navigator.serviceWorker.controller")
    link.cut()
    notice = page.locator("#offline-notice")

    page.goto("/?level=Expert&style=no-guess")
    expect(notice).to_contain_text("is waiting")
    expect(page.get_by_role("gridcell")).to_have_count(480)
    expect(page.get_by_role("switch")).to_be_checked()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    click(page, 15, 8)
    settled(page)
    expect(part(page, "practice")).to_contain_text("Offline practice")
    mine = min(latest(page).field.board.mines)
    click(page, *mine, "right")
    click(page, *mine, "right")
    expect_cell(page, *mine, "?")
    part(page, "hint").click()
    expect(part(page, "hints")).to_have_text("2")

    page.reload()
    settled(page)
    expect(part(page, "veil")).to_be_hidden()
    expect(part(page, "hints")).to_have_text("2")
    expect(page.locator(".stepper").get_by_role("link")).to_be_visible()
    assert view_of(page) == latest(page).field.view()

    other = page.context.new_page()
    other.goto("/daily/")
    expect(other.get_by_text("The Daily needs a connection")).to_be_visible()
    settled(other)
    click(other, *mine, "right")
    expect_cell(page, *mine, "#")
    part(other, "pause").click()
    expect(part(page, "veilTitle")).to_have_text("Paused")
    other.close()
    press(page, "Resume")

    # Another level asks nothing and ends nothing until its first click.
    choose_level(page, "Custom")
    fill_in(page, {"Width": "6", "Height": "5", "Mines": "22"})
    press(page, "Deal")
    expect(page.get_by_role("alert")).to_contain_text("takes from 1 to 21 mines, not 22.")
    page.get_by_role("link", name="an unfinished offline game").click()
    settled(page)
    assert view_of(page) == latest(page).field.view()
    choose_level(page, "Easy")
    click(page, 4, 4)
    settled(page)
    assert fold(page.evaluate(RECORDS)[0]).status == "abandoned"

    watch_for_reload(page)
    board_before = cell(page, 0, 0).bounding_box()
    link.restore()
    page.evaluate("dispatchEvent(new Event('online'))")
    expect(page.get_by_role("link", name="Go back online")).to_be_visible()
    assert cell(page, 0, 0).bounding_box() == board_before
    assert_never_reloaded(page)
    page.reload()
    settled(page)
    field = latest(page).field
    for place in field.board.grid.cells:
        if place not in field.board.mines and field.open(*place):
            click(page, *place)
    settled(page, "won")
    expect(part(page, "result")).to_contain_text(re.compile(r"Field cleared\s+Clean\s+Offline"))
    assert latest(page).status == "won"

    with page.expect_navigation(url="**/?level=easy&style=no-guess", wait_until="commit"):
        part(page, "restart").click()
    page.wait_for_function("() => !Object.values(localStorage).join().includes('entries')")
    assert sorted(Game.objects.values_list("mode", "status")) == [
        ("classic", "playing"),
        ("offline", "abandoned"),
        ("offline", "won"),
    ]


def test_settings_and_the_same_field_work_on_a_phone_with_no_storage(new_page):
    page = new_page(phone=True)
    page.add_init_script(NO_STORAGE)
    page.goto("/offline/?width=8&height=8&mines=30")
    cell(page, 0, 0).tap()
    settled(page)
    expect(part(page, "unsaved")).to_be_visible()
    opening = view_of(page)

    page.get_by_text("Menu").tap()
    page.get_by_role("link", name="Settings").tap()
    expect(part(page, "veilTitle")).to_have_text("Paused")
    page.get_by_label("Hide the clock").check()
    assert_accessible(page)
    press(page, "Save")
    expect(part(page, "clock")).to_be_hidden()
    expect(part(page, "veil")).to_be_hidden()
    settled(page)
    assert view_of(page) == opening

    for index in range(64):
        if not part(page, "result").is_visible():
            click(page, index % 8, index // 8)
    settled(page, "lost")
    expect(part(page, "result")).not_to_contain_text("joins your history")
    press(page, "Same field")
    settled(page)
    assert view_of(page) == opening
    assert "practice" not in page.url
