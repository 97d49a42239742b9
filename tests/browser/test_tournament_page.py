"""A tournament's own page, from a guest's arrival to the podium."""

from datetime import timedelta
from urllib.parse import urlsplit

from django.utils import timezone
from playwright.sync_api import expect

from games.models import Game
from stats.services import set_standing
from tests.accounts.support import PASSWORD
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.double_click import wait_out_double_click
from tests.browser.helpers.pages import (
    assert_never_reloaded,
    button,
    fill_in,
    press,
    watch_for_reload,
)
from tests.browser.helpers.table import (
    click,
    hit_a_mine,
    part,
    settled,
    stored_game,
    win_by_clicking,
)
from tests.support.waiting import wait_until
from tests.tournaments.support import MINUTE, enter, make_tournament
from tournaments.models import Entrant, Tournament

ONE_SCREEN = (".tournament-head", ".tournament-own", "tr.me", ".table-slab", ".table-tools")


def requests_of(page):
    """The inbox asks at a moment of its own choosing."""
    paths = []
    page.on("request", lambda request: paths.append(urlsplit(request.url).path))
    return lambda: [path for path in paths if not path.startswith(("/static/", "/notices/"))]


def seconds_on_the_clock(page):
    minutes, seconds = part(page, "clock").inner_text().split(":")
    return 60 * int(minutes) + int(seconds)


def change(tournament, page, **fields):
    """This process cannot prompt the site's feed, but a socket that joins it does."""
    Tournament.objects.filter(pk=tournament.pk).update(due_at=timezone.now(), **fields)
    tournament.refresh_from_db()
    page.evaluate(
        """(code) => {
          const socket = new WebSocket(`ws://${location.host}/ws/tournaments/${code}/`);
          socket.onmessage = () => socket.close();
        }""",
        tournament.code,
    )


def test_a_guest_on_a_phone_joins_starts_with_no_request_and_sees_the_podium(new_page):
    cup = make_tournament(easy=1, hard=1, starts_in=30 * MINUTE, name="The long-named winter cup")
    enter(cup, *(f"rival{number}" for number in range(21)))
    page = new_page(phone=True, viewport={"width": 360, "height": 640}, service_workers="block")
    # A device whose clock is an hour ahead.
    page.add_init_script("const now = Date.now; Date.now = () => now() + 3_600_000")
    page.goto(cup.get_absolute_url())
    fill_in(page, {"Name": "ada", "Password": PASSWORD})
    press(page, "Sign up and play")
    expect(part(page, "veil")).to_contain_text("You’re in")
    watch_for_reload(page)

    with page.expect_response(f"**{cup.get_absolute_url()}"):
        change(cup, page, name="Renamed", starts_at=timezone.now() + timedelta(seconds=4))
    requested = requests_of(page)
    expect(page.locator("h1")).to_have_text("Renamed")
    expect(part(page, "veil")).to_be_hidden()
    rivals = Entrant.objects.exclude(player__user__username="ada")
    rivals.update(wins=2, time_ms=90_000, finished_at=timezone.now())
    click(page, 4, 4)
    win_by_clicking(page)
    expect(part(page, "text")).to_contain_text("It counts. You have 1 win")
    expect(page.locator("[data-place]")).to_have_text("Place 22 of 22")
    expect(page.locator(".score-goal")).to_contain_text("To improve: One Hard win.")
    game = stored_game(page)
    assert requested() == [f"/games/{game.pk}/result/"]

    set_standing(game=game, standing="held")
    change(cup, page)
    expect(page.locator("[data-verdict]")).to_contain_text("held for review")
    press(page, "Hard")
    settled(page, "ready")
    for selector in ONE_SCREEN:
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.95)
    assert_fits_the_width(page)
    page.set_viewport_size({"width": 667, "height": 375})
    expect(page.locator(".table.short")).to_be_visible()
    for selector in (".tournament-panel", ".table-slab", ".table-tools"):
        expect(page.locator(selector)).to_be_in_viewport(ratio=0.99)
    button(page, "Beacon").tap(trial=True)  # Nothing covers it.
    page.set_viewport_size({"width": 360, "height": 640})

    click(page, 4, 4)
    settled(page)
    press(page, "Easy")
    expect(part(page, "text")).to_have_text("Changing to Easy gives this game up.")
    change(cup, page, ends_at=timezone.now())
    expect(page.get_by_role("list", name="Podium")).to_be_visible()
    expect(page.locator("[data-provisional]")).to_be_visible()
    expect(page.locator("[data-cut-off]")).to_be_visible()
    expect(page.locator(".live-mark")).to_be_hidden()
    assert_never_reloaded(page)
    assert_accessible(page)


def test_nothing_but_its_player_spends_an_attempt_at_same_boards(new_page):
    cup = make_tournament("same-boards", easy=3)
    [ada] = enter(cup, "ada")
    page = new_page(user=ada.user)
    stale = page.context.new_page()
    for tab in (stale, page):
        tab.goto(cup.get_absolute_url())
        settled(tab, "ready")
    button(page, "Start").dblclick()
    settled(page)
    press(page, "Pause")
    expect(part(page, "veilText")).to_contain_text("stopped time counts")
    paused_at = seconds_on_the_clock(page)
    wait_until(lambda: seconds_on_the_clock(page) >= paused_at + 2)
    page.reload()
    settled(page)
    assert seconds_on_the_clock(page) >= paused_at + 2
    press(page, "Resume")
    wait_out_double_click(page)
    hit_a_mine(page)
    assert seconds_on_the_clock(page) == stored_game(page).ranked_ms // 1000
    expect(page.locator("[data-secret]")).to_be_visible()
    expect(page.locator('.board [data-state="*"]')).to_have_count(0)
    assert_accessible(page)

    # In one task, so that the second press follows at once however busy the machine is.
    page.evaluate("""() => {
      const press = () => new KeyboardEvent("keydown", { key: "F2", bubbles: true });
      for (const event of [press(), press()]) document.body.dispatchEvent(event);
    }""")
    for tab in (page, stale):
        expect(part(tab, "veilTitle")).to_have_text("Board 2 of 3")
    assert seconds_on_the_clock(page) == 0
    assert Game.objects.count() == 1

    press(page, "Start")
    settled(page)
    press(stale, "Start")
    settled(stale)
    assert stored_game(stale) == stored_game(page)
    stale.close()
    press(page, "Give up")
    press(page, "Give it up")
    settled(page, "abandoned")
    page.get_by_role("region", name="Result").get_by_role("button", name="Next board").click()
    wait_out_double_click(page)
    press(page, "Start")
    win_by_clicking(page)
    press(page, "Done")
    expect(part(page, "veilTitle")).to_have_text("All played")

    watch_for_reload(page)
    change(cup, page, ends_at=timezone.now())
    expect(page.locator("#tournament-score a[href]")).to_have_count(3)
    assert_never_reloaded(page)
