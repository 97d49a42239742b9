from playwright.sync_api import expect

from rooms.models import Room
from tests.browser.helpers.accessibility import assert_accessible
from tests.browser.helpers.pages import press
from tests.browser.helpers.rooms import enter, expect_headline, lane, under_way
from tests.browser.helpers.table import (
    centre_of,
    click,
    expect_cell,
    open_some,
    settled,
    stored_game,
    view_of,
    win_by_clicking,
)
from tests.games.support import make_player

# The sums of a cell's red, green, blue and alpha, from the canvas.
CELL_PIXELS = """([x, y]) => {
  const canvas = document.querySelector(".board canvas");
  const outer = canvas.getBoundingClientRect();
  const cell = document.querySelector(`[data-x="${x}"][data-y="${y}"]`).getBoundingClientRect();
  const scale = canvas.width / outer.width;
  const box = [cell.x - outer.x, cell.y - outer.y, cell.width, cell.height].map((n) => n * scale);
  const { data } = canvas.getContext("2d").getImageData(...box);
  const sums = [0, 0, 0, 0];
  data.forEach((value, index) => { sums[index % 4] += value; });
  return sums;
}"""


def test_two_partners_clear_a_custom_board_and_see_their_shares(new_page):
    ada = new_page(user=make_player("ada").user)
    ada.goto("/races/")
    ada.locator("#coop-level").select_option("custom")
    for name, value in (("Width", "12"), ("Height", "10"), ("Mines", "24")):
        ada.get_by_label(name).fill(value)
    press(ada, "Co-op room")
    press(ada, "Start the board")
    under_way(ada)

    room = Room.objects.get()
    guest = enter(new_page, room, dark=True)
    press(guest, "Join the board")
    under_way(guest)
    guest_name = room.members.last().player.name
    expect(lane(ada, guest_name)).to_be_visible()
    assert view_of(guest) == view_of(ada)

    hers, theirs = sorted(stored_game(ada).board.mines)[:2]
    click(ada, *hers, button="right")
    click(guest, *theirs, button="right")
    expect_cell(ada, *theirs, "F")
    expect_cell(guest, *hers, "F")
    settled(ada)
    (red, _, blue, _), (their_red, _, their_blue, _) = (
        ada.evaluate(CELL_PIXELS, cell) for cell in (hers, theirs)
    )
    assert red - blue > their_red - their_blue, "seat 0 is amber, and seat 1 is cyan"
    guest.mouse.move(*centre_of(guest, 1, 1))
    expect(ada.locator(".board-partner")).to_have_attribute("data-name", guest_name)
    assert_accessible(ada)

    open_some(guest, 3)
    win_by_clicking(ada)
    settled(guest, "won")
    expect_headline(guest, "Cleared together!")
    played = room.rounds.get()
    shares = list(played.entrants.all())
    assert sum(share.opened for share in shares) == played.safe_cells - played.opening_cells
    for share in shares:
        assert share.opened >= 3
        expect(lane(guest, share.name)).to_contain_text(f"{share.opened} cells, 1 beacon")
    assert_accessible(guest)

    press(guest, "New board")
    under_way(ada, 2)
