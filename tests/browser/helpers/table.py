"""Playing on a page's board with real input, and reading what it shows."""

from playwright.sync_api import expect

from games.engine.log import STOPS, Kind
from games.models import Game
from tests.browser.helpers.pages import next_frame
from tests.games.support import make_player, start, winning_cells

READ_VIEW = """(board) => {
  const rows = [];
  for (const { dataset } of board.querySelectorAll("[role=gridcell]")) {
    (rows[dataset.y] ??= [])[dataset.x] = dataset.state;
  }
  return rows.map((row) => row.join("")).join("\\n");
}"""
PIXEL = """([x, y]) => {
  const canvas = document.querySelector(".board canvas");
  const side = canvas.width / document.querySelector("[role=row]").children.length;
  return [...canvas.getContext("2d").getImageData(x * side, y * side, 1, 1).data].slice(0, 3);
}"""
BOX_IF_SHOWN = """(selector) => {
  const found = document.querySelectorAll(selector);
  const box = found.length === 1 && found[0].getBoundingClientRect();
  return box?.width ? box.toJSON() : null;
}"""

# Opened at (0, 0), all but the bottom right 3 × 4 shows. With a beacon on (3, 2), the 1 at (2, 2)
# chords onto (3, 3) and the 1 at (3, 1) onto (4, 2).
CORNER = "......\n......\n...*.*\n......\n...*.*\n......"


def _cell_selector(x, y):
    return f'.board [data-x="{x}"][data-y="{y}"]'


def cell(page, x, y):
    """On a page with several boards, pass the locator of what holds one."""
    return page.locator(_cell_selector(x, y))


def centre_of(page, x, y):
    # A locator waits for the cell, but costs several round trips; a game takes hundreds of clicks.
    box = page.evaluate(BOX_IF_SHOWN, _cell_selector(x, y)) or cell(page, x, y).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click(page, x, y, button="left"):
    page.mouse.click(*centre_of(page, x, y), button=button)


def settled(page, status="playing"):
    """Wait until the table has this status, every move is answered and the answers are drawn."""
    page.wait_for_selector(f'.table[data-status="{status}"][data-pending="0"][data-link="open"]')
    next_frame(page)


def view_of(page):
    return page.locator(".board").evaluate(READ_VIEW)


def expect_cell(page, x, y, state):
    expect(cell(page, x, y)).to_have_attribute("data-state", state)


def cells_with(page, selector):
    found = page.locator(f".board {selector}").evaluate_all(
        "(cells) => cells.map(({ dataset }) => [+dataset.x, +dataset.y])"
    )
    return {tuple(place) for place in found}


def part(page, name):
    return page.locator(f'[data-part="{name}"]')


def stored_game(page):
    return Game.objects.get(pk=page.locator(".table").get_attribute("data-game"))


def moves_made(page):
    """The kinds of the log's entries since the first click, leaving out stops and resumes."""
    settled(page)
    kinds = [entry.kind for entry in stored_game(page).entries()[1:]]
    return [kind.name for kind in kinds if kind not in STOPS and kind is not Kind.RESUME]


def open_some(page, count):
    settled(page)  # Until the first click is answered, there is no game to read.
    for cell in winning_cells(stored_game(page))[:count]:
        click(page, *cell)
    settled(page)


def hit_a_mine(page):
    settled(page)
    click(page, *min(stored_game(page).board.mines))
    settled(page, "lost")


def win_by_clicking(page):
    """Clear the running game, knowing its mines from the database."""
    settled(page)
    page.locator(".board").scroll_into_view_if_needed()
    for x, y in winning_cells(stored_game(page)):
        click(page, x, y)
    settled(page, "won")


def open_game(new_page, drawing=CORNER, *, level="easy", preferences=None, name="ada", **options):
    """Open the front page on a new account's running game: drawn, or else of a level."""
    player = make_player(name)
    player.preferences = preferences or {}
    player.save()
    start(player, drawing, level=level)
    page = new_page(user=player.user, **options)
    page.goto("/")
    settled(page)
    return page
