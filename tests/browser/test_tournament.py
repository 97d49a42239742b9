"""One tournament from its form to a ruling, on five screens and through a killed server."""

from playwright.sync_api import expect

from tests.browser.helpers.pages import (
    assert_never_reloaded,
    fill_in,
    navigate_by,
    press,
    watch_for_reload,
)
from tests.browser.helpers.table import click, open_some, part, settled, view_of, win_by_clicking
from tests.games.support import make_player
from tests.moderation.support import make_moderator
from tests.support.waiting import wait_until
from tests.tournaments.support import end_window
from tournaments.models import Tournament
from tournaments.scoring import rebuild


def test_three_play_the_wall_follows_the_server_restarts_and_a_ruling_changes_the_podium(
    new_page, site
):
    def screen(user, **options):
        return new_page(user=user, network_errors=True, service_workers="block", **options)

    organiser = screen(make_player("Olive").user)
    organiser.goto("/tournaments/")
    navigate_by(organiser, "New tournament", role="link")
    fill_in(organiser, {"Name": "Friday cup", "Easy": "1", "Medium": "0"})
    organiser.get_by_label("Now", exact=True).check()
    navigate_by(organiser, "Create the tournament")
    cup = Tournament.objects.get(name="Friday cup")
    wall = screen(None)
    wall.goto(organiser.get_by_role("link", name="Projector").first.get_attribute("href"))
    expect(wall.locator("#join")).to_contain_text(cup.spaced_code)
    watch_for_reload(wall)
    on_the_wall, podium = wall.locator("#standings li bdi"), wall.locator("#podium li bdi")

    pages = {}
    for name in ("Ada", "Bob", "Cyd"):
        page = pages[name] = screen(make_player(name).user, phone=name == "Bob")
        page.goto("/tournaments/")
        page.locator("input[name=code]").fill(cup.spaced_code.lower())
        page.keyboard.press("Enter")
        page.wait_for_url(f"**{cup.get_absolute_url()}")
        navigate_by(page, "Join")
        settled(page, "ready")
        watch_for_reload(page)
    ada, bob, cyd = pages.values()
    expect(on_the_wall).to_have_text(["Ada", "Bob", "Cyd"])

    # Each game lasts through all of the one that starts after it, so the last to start is quickest.
    for page in (ada, bob, cyd):
        click(page, 4, 4)
        settled(page)
    win_by_clicking(cyd)
    expect(on_the_wall.first).to_have_text("Cyd")
    win_by_clicking(bob)
    expect(on_the_wall).to_have_text(["Cyd", "Bob", "Ada"])
    expect(bob.locator("[data-place]")).to_have_text("Place 2 of 2")
    part(cyd, "restart").click()
    settled(cyd, "ready")
    click(cyd, 4, 4)
    open_some(cyd, 1)
    wait_until(lambda: view_of(wall) == view_of(cyd))

    site.kill()
    expect(wall.locator("#link-status")).to_contain_text("Not live")
    site.start()
    expect(wall.locator("#link-status")).to_have_text("Live")
    open_some(cyd, 1)
    wait_until(lambda: view_of(wall) == view_of(cyd))
    win_by_clicking(ada)
    expect(ada.locator("[data-place]")).to_have_text("Place 3 of 3")

    end_window(cup)
    expect(podium).to_have_text(["Cyd", "Bob", "Ada"])
    wait_until(lambda: "You came 2nd of 3." in bob.request.get("/notices/").text())
    moderator = screen(make_moderator())
    counted = cup.entrants.get(player__user__username="Cyd").parts[0]["game"]
    moderator.goto(f"/admin/games/game/{counted}/change/")
    moderator.get_by_label("Reason").fill("Played by a program.")
    press(moderator, "Disqualify")
    expect(podium).to_have_text(["Bob", "Ada"])
    for page in (organiser, *pages.values()):
        expect(page.get_by_role("list", name="Podium").locator("bdi")).to_have_text(["Bob", "Ada"])
    wait_until(lambda: "has changed. You came 1st of 2." in bob.request.get("/notices/").text())
    for page in (wall, *pages.values()):
        assert_never_reloaded(page)
    assert rebuild(cup) == 0
