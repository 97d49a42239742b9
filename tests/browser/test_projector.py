"""A class's tournament on the wall, from the first click to the podium."""

from django.utils import timezone
from playwright.sync_api import expect

from accounts.services import rename, set_private
from tests.browser.helpers.accessibility import assert_accessible
from tests.browser.helpers.pages import assert_never_reloaded, button, press, watch_for_reload
from tests.browser.helpers.table import view_of
from tests.games.support import playing
from tests.support.waiting import wait_until
from tests.tournaments.support import end_window, enter, make_tournament
from tournaments.models import Entrant, Tournament

NAMES = ["Ada", "Bob", "W" * 20, "محمد عبد الرحمن", *(f"Pupil {n}" for n in range(26))]
CUT_OFF = """() => [...document.querySelectorAll("#wall, [data-fit], #join, #podium")]
  .filter((box) => box.scrollWidth > box.clientWidth
    || box.getBoundingClientRect().bottom > innerHeight)
  .map((box) => box.textContent.trim())"""
NOTE_SLIDES = """addEventListener("transitionrun", ({ target, propertyName }) => {
  if (propertyName === "translate") (window.slid ??= []).push(target.dataset.player);
})"""


def test_the_projector_follows_the_leader_and_then_the_podium(new_page, site):
    tournament = make_tournament(name="W" * 60, style="no-guess")
    ada, bob, *_ = enter(tournament, *NAMES)
    page = new_page(network_errors=True, viewport={"width": 1024, "height": 768})
    page.add_init_script("navigator.wakeLock.request = async (kind) => { window.awake = kind; }")
    page.goto(f"/tournaments/{tournament.code}/projector/")
    watch_for_reload(page)
    status, leader = page.locator("#link-status"), page.locator("#leader")
    names, veil = page.locator("#standings li:not(.away) bdi"), page.locator(".wall-veil")
    start = {"mode": "best-times", "tournament": tournament.code, "level": "easy", "x": 4, "y": 4}

    def drop_the_connection():
        """A change made by this process prompts nobody, so it shows only after a reconnect."""
        page.context.set_offline(True)
        expect(status).to_contain_text("Not live")
        page.context.set_offline(False)
        expect(status).to_have_text("Live")

    expect(status).to_have_text("Live")
    expect(veil).to_contain_text("A live board shows here")
    press(page, "Full screen")
    expect(button(page, "Leave full screen")).to_be_attached()
    assert page.evaluate("window.awake") == "screen"
    page.evaluate(NOTE_SLIDES)

    with playing(site, bob) as bobs, playing(site, ada) as adas:
        bobs.start(**start)
        expect(leader).to_have_attribute("data-game", str(bobs.stored.pk))
        wait_until(lambda: view_of(page) == bobs.view)
        bobs.move("pause")
        expect(veil).to_have_text("Paused")
        expect(page.locator("[data-state='0']")).to_have_count(0)
        bobs.win()
        expect(names.first).to_have_text("Bob")
        expect(leader.locator(".wall-caption")).to_contain_text("Leader Bob cleared")
        page.wait_for_function("(player) => window.slid?.includes(player)", arg=str(bob.pk))
        adas.start(**start)
        bobs.start(**start)
        expect(leader).to_have_attribute("data-game", str(bobs.stored.pk))

        page.emulate_media(reduced_motion="reduce")
        expect(page.locator("#standings li").first).to_have_css("transition-duration", "0s")
        set_private(user=bob.user, private=True)
        Entrant.objects.filter(wins=0).update(wins=1, time_ms=999_000, finished_at=timezone.now())
        drop_the_connection()
        expect(leader.locator(".wall-caption")).to_contain_text("2nd Ada")
        wait_until(lambda: view_of(page) == adas.view)
    assert page.evaluate(CUT_OFF) == []
    assert_accessible(page)
    expect(names.nth(3)).to_contain_text("Pupil")  # A page has turned.
    assert names.all_text_contents()[:3] == ["Bob", "Ada", "W" * 20]
    expect(page.locator("#count")).to_contain_text("30 players · page")

    end_window(tournament)
    podium = page.locator("#podium li bdi")
    expect(podium).to_have_text(["Bob", "Ada", "W" * 20])
    expect(page.locator("[role=gridcell]")).to_have_count(0)
    rename(user=ada.user, name="Countess_Lovelace")
    Tournament.objects.filter(pk=tournament.pk).update(name="Renamed")
    drop_the_connection()
    expect(podium.nth(1)).to_have_text("Countess_Lovelace")
    assert podium.nth(1).inner_html().startswith("Countess_<wbr>Lovelace")
    expect(page).to_have_title("Renamed, projector · Beaconfield")
    assert page.evaluate(CUT_OFF) == []
    assert_never_reloaded(page)
