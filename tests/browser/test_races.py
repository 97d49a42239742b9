import re

from playwright.sync_api import expect

from games.engine.log import Playthrough
from moderation.services import disqualify
from rooms import services
from rooms.models import Rating, Room
from tests.browser.helpers.accessibility import assert_accessible, assert_fits_the_width
from tests.browser.helpers.pages import button, press
from tests.browser.helpers.rooms import enter, expect_headline, lane, under_way
from tests.browser.helpers.table import (
    cells_with,
    hit_a_mine,
    open_some,
    settled,
    stored_game,
    view_of,
    win_by_clicking,
)
from tests.games.support import make_player
from tests.rooms.support import make_players, make_room, places, quick_room, run_race
from tests.support.waiting import wait_until

MINES = '[data-state="*"]'


def test_three_players_race_through_a_reconnect_and_a_rematch(new_page):
    ada_player, bo_player = make_players("ada", "bob")
    ada = new_page(user=ada_player.user)
    ada.goto("/races/")
    ada.locator("#race-name").fill("Friday <b>club</b>")
    press(ada, "Private room")
    expect(ada.locator("h1")).to_have_text("Friday <b>club</b>")
    room = Room.objects.get()

    bob = new_page(user=bo_player.user, dark=True, network_errors=True)
    bob.goto("/races/")
    bob.get_by_label("Have a code?").fill(ada.locator("strong[data-code]").inner_text().lower())
    press(bob, "Join")
    guest = enter(new_page, room, phone=True)
    press(guest, "Join the race")
    expect_headline(ada, "0 of 3 ready")
    guest_name = room.members.last().player.name
    assert_accessible(ada)

    everyone = ada, bob, guest
    for page in everyone:
        press(page, "I’m ready")
    for page in everyone:
        under_way(page)
    assert view_of(ada) == view_of(bob) == view_of(guest)
    expect(ada.get_by_role("button", name=re.compile("Hint|Pause"))).to_have_count(0)

    opening = view_of(ada)
    open_some(bob, 3)
    expect(lane(ada, "bob").locator("progress")).not_to_have_js_property("value", 0)
    assert view_of(ada) == opening

    before = view_of(bob)
    bob.context.set_offline(True)
    bob.wait_for_selector('.room[data-link="offline"]')
    hit_a_mine(guest)
    expect_headline(guest, "You are out")
    assert not cells_with(guest, MINES)
    bob.context.set_offline(False)
    expect(lane(bob, guest_name)).to_contain_text("Out")
    settled(bob)
    assert view_of(bob) == before

    guest.get_by_role("button", name="Watch bob").click()
    wait_until(lambda: view_of(guest) == before)
    assert_accessible(guest)
    bob.reload()
    open_some(ada, -1)
    win_by_clicking(bob)
    expect_headline(ada, "Somebody is home")
    win_by_clicking(ada)

    expect_headline(bob, "You win!")
    expect_headline(guest, "bob wins")
    assert places(room.rounds.get()) == {"bob": 1, "ada": 2, guest_name: 3}
    expect(guest.locator(f".board {MINES}")).to_have_count(9)
    expect(ada.locator("[data-place]")).to_have_text("2nd of 3 in the race.")
    expect(ada.get_by_role("button", name=re.compile("(New|Same) field"))).to_have_count(0)
    assert_accessible(bob)

    first_board = stored_game(ada).board
    for page in everyone:
        press(page, "Rematch")
    for page in everyone:
        under_way(page, 2)
    assert stored_game(ada).board != first_board
    open_some(guest, 1)
    hit_a_mine(guest)
    hit_a_mine(bob)
    win_by_clicking(ada)
    expect_headline(ada, "You win!")
    for name, score in (("ada", "3 pts"), ("bob", "2 pts"), (guest_name, "1 pt")):
        expect(lane(bob, name).locator(".lane-score")).to_have_text(score)


def test_the_lobby_shows_a_seeker_and_their_match_is_rated(new_page):
    ada, bob = (new_page(user=player.user) for player in make_players("ada", "bob"))
    bob.goto("/races/")
    ada.goto("/races/")
    press(ada, "Easy Beginner")
    expect_headline(ada, "Looking for a rival")
    assert_accessible(ada)
    expect(bob.get_by_text("Somebody wants a quick match")).to_be_visible()
    assert_accessible(bob)
    press(bob, "Race them on Easy")
    under_way(ada)
    under_way(bob)
    assert_accessible(ada)
    hit_a_mine(bob)
    expect_headline(bob, "You are out")
    expect(bob.get_by_role("button", name="Watch")).to_have_count(0)
    win_by_clicking(ada)
    gain = Rating.objects.get(player__user__username="ada").points - 1500
    expect(lane(bob, "ada")).to_contain_text(f"+{gain}")
    won = stored_game(ada)
    for path in ("/races/ladder/", "/players/ada/"):
        ada.goto(path)
        expect(ada.locator("main")).to_contain_text(f"{1500 + gain}?")
        assert_accessible(ada)

    expect(bob.locator("[data-place]")).to_contain_text("2nd of 2")
    expect(bob.locator(".table-message")).to_contain_text("went off")
    expect(bob.locator(".table-message.afloat")).to_have_count(0)
    moderator = make_player("mona", is_staff=True, is_superuser=True).user
    disqualify(game=won, by=moderator, reason="A solver.")
    expect_headline(bob, "You win!")
    expect(bob.locator("[data-place]")).to_have_text("1st of 2 in the race. Unrated")
    expect(bob.locator(".room-title")).to_contain_text("Unrated")


def test_a_search_outlasts_a_lost_link_and_calls_its_player_from_another_tab(new_page):
    ada_player, bob_player = make_players("ada", "bob")
    first = quick_room(ada_player)
    ada = enter(new_page, first, ada_player, network_errors=True)
    ada.context.set_offline(True)
    ada.wait_for_selector('.room[data-link="offline"]')
    wait_until(lambda: not first.members.get().in_view)
    first.members.update(present=False)  # As after five seconds.
    his = quick_room(bob_player)
    ada.context.set_offline(False)
    expect_headline(ada, "Waiting for bob")
    assert ada.url.endswith(his.get_absolute_url())

    elsewhere = ada.context.new_page()
    elsewhere.goto("/races/ladder/")
    notice = elsewhere.locator(".race-under-way")
    expect(notice).to_contain_text("Your rival is waiting")
    bob = enter(new_page, his, bob_player)
    expect(notice).to_contain_text("Your race is under way")
    expect(bob.locator(".race-under-way a")).to_have_count(0)
    assert_accessible(elsewhere)
    services.close_room(room=his)
    expect(notice).to_have_text("")


def test_a_lone_guest_on_a_phone_races_a_labelled_bot(new_page):
    page = new_page(phone=True, dark=True)
    page.goto("/races/")
    assert_accessible(page)
    page.get_by_label("Pace").select_option("gentle")
    press(page, "Race now, unrated")
    under_way(page)
    expect(lane(page, "Gentle bot").locator("progress")).not_to_have_js_property("value", 0)
    expect(page.locator(".board")).to_be_in_viewport(ratio=1)
    assert_fits_the_width(page)
    assert_accessible(page)
    hit_a_mine(page)
    expect_headline(page, "Gentle bot wins")
    press(page, "Rematch")
    under_way(page, 2)


def test_a_race_outlives_a_killed_server_without_a_reload(new_page, make_site):
    site, players = make_site(), make_players("ada", "bob")
    race = run_race(quick_room(*players))
    ada, bob = (enter(new_page, race.room, p, site=site, network_errors=True) for p in players)
    under_way(ada)
    under_way(bob)
    open_some(ada, 2)
    site.kill()
    ada.wait_for_selector('.room[data-link="offline"]')
    site.start()
    settled(ada)
    game = stored_game(ada)
    assert view_of(ada) == Playthrough(game.board, game.entries()).field.view()
    win_by_clicking(ada)
    settled(bob)
    hit_a_mine(bob)
    expect_headline(bob, "ada wins")
    assert [rating.races for rating in Rating.objects.all()] == [1, 1]


def test_the_host_changes_the_level_and_removes_a_player(new_page):
    ada_player, bob_player, cyd_player = make_players("ada", "bob", "cyd")
    room = make_room(ada_player, bob_player, access="open")
    ada, bob = enter(new_page, room, ada_player), enter(new_page, room, bob_player)
    ada.get_by_text("Host’s tools").click()
    ada.get_by_label("Level").select_option("hard")
    services.join_room(room_id=room.pk, player=cyd_player)
    services.rename_room(room=room, name="Friday club")
    expect(button(ada, "Remove cyd")).to_be_visible()
    expect(ada.get_by_label("Level")).to_have_value("hard")
    expect(ada.locator("h1")).to_have_text("Friday club")
    expect(ada).to_have_title("Friday club, a race room · Beaconfield")
    services.leave_room(room_id=room.pk, by=cyd_player)
    press(ada, "Change the board")
    expect(bob.locator(".room-head")).to_contain_text("30 × 16, 99 mines")
    assert_accessible(ada)
    ada.once("dialog", lambda dialog: dialog.accept())
    press(ada, "Remove bob")
    expect_headline(bob, "The host has removed you from this room")
    press(ada, "Leave")
    ada.wait_for_url("**/races/")
    expect_headline(bob, "This room has closed")
