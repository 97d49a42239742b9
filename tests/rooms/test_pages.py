"""The lobby's forms, room pages, the ladder and the list of games to watch."""

from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import FOR_GOOD, Player
from core.codes import MISSES_A_MINUTE
from games.models import Game
from rooms.models import Rating, Room, Round
from tests.games.support import lose, make_player, start, win
from tests.rooms.support import (
    deal_coop,
    game_of,
    make_guest,
    make_players,
    make_room,
    run_race,
    shown_to,
    words,
)
from tests.stats.support import start_daily

pytestmark = pytest.mark.django_db

NEW_RACE = {"do": "race", "level": "easy", "access": "private"}
NEW_COOP = {"do": "coop", "level": "custom", "width": "9", "height": "7", "mines": "8"}


@pytest.fixture
def room():
    room = make_room(make_guest())
    room.code = "BCD234"
    room.save()
    return room


@pytest.mark.parametrize(
    "typed",
    [
        "bcd234",
        " BCD 234 ",
        "b c d\u00a02 3 4\r\n",
        "\ufeffBcd-234",
        "BCD–234",
        "ｂｃｄ２３４",
        "https://example.org/races/BCD234/?from=chat",
    ],
)
def test_a_code_reads_the_same_however_it_is_typed(client, room, typed):
    assert client.post("/races/", {"do": "join", "code": typed}).url == "/races/BCD234/"
    assert room.members.count() == 2


def test_looking_at_a_room_takes_no_seat_and_stores_no_guest(client, room):
    assert "Join the race" in client.get("/races/bcd 234/", follow=True).text
    assert Player.objects.count() == room.members.count() == 1


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"do": "join", "code": "BCD23"}, "has 6 characters; this has 5"),
        ({"do": "join", "code": "BCD23O"}, "No room's code has 'O' in it"),
        ({"do": "join", "code": "ZZZZZZ"}, "No room has the code ZZZZZZ"),
        ({"do": "join", "code": "B" * 5000}, "too long"),
        ({"do": "dance"}, "do must be one of"),
        ({"do": "bot", "level": "easy", "pace": "light"}, "pace must be one of"),
        (NEW_RACE | {"level": "custom"}, "There is no level 'custom'"),
        (NEW_RACE | {"access": "quick"}, "access must be one of"),
        (NEW_RACE | {"name": "x" * 41}, "at most 40 characters"),
        (NEW_RACE | {"name": "a\0b"}, "U+0000"),
        (NEW_COOP | {"width": "51"}, "The width must be from 5 to 50, not 51"),
        (NEW_COOP | {"mines": "lots"}, "must be a whole number, not 'lots'"),
    ],
)
def test_a_bad_form_names_the_cause_and_makes_no_room(client, fields, cause):
    response = client.post("/races/", fields)
    assert response.status_code == 400
    assert cause in response.context["error"]
    assert not Room.objects.exists()


def test_a_refused_form_keeps_what_was_typed(client):
    page = client.post("/races/", NEW_COOP | {"mines": "900", "name": 'Say "hi"'}).text
    assert 'value="900"' in page
    assert 'value="Say &quot;hi&quot;"' in page


def test_a_level_goes_by_either_name_in_any_case(client):
    client.post("/races/", NEW_RACE | {"level": " EXPERT "})
    client.post("/races/", {"do": "coop", "level": "intermediate", "style": "Classic"})
    made = Room.objects.order_by("pk").values_list("mines", "style")
    assert list(made) == [(99, "no-guess"), (40, "classic")]


@pytest.mark.parametrize(
    ("fields", "races"),
    [
        (NEW_RACE, 0),
        (NEW_RACE | {"name": " Friday  club", "access": "open"}, 0),
        (NEW_COOP, 0),
        ({"do": "bot", "level": "easy", "pace": "gentle"}, 1),
        ({"do": "quick", "level": "easy"}, 0),
    ],
)
def test_a_form_sent_twice_leads_to_one_room(client, fields, races):
    first, second = (client.post("/races/", fields).url for _ in range(2))
    assert first == second == Room.objects.get().get_absolute_url()
    assert Round.objects.count() == races


def test_a_different_or_later_request_gets_a_room_of_its_own(client):
    for fields in ({"name": "Friday"}, {}, {"name": "Monday"}, {"level": "hard"}):
        client.post("/races/", NEW_RACE | fields)
    Room.objects.update(created_at=timezone.now() - timedelta(seconds=31))
    client.post("/races/", NEW_RACE)
    assert Room.objects.count() == 5


def test_a_racers_percentage_and_cells_both_leave_the_opening_out():
    ada, bob = make_players("ada", "bob")
    race = run_race(make_room(ada, bob))
    lose(game_of(race, ada))
    lose(game_of(race, bob))
    closed = 71 - race.opening_cells
    assert f"0% Hit a mine, with 0 of {closed} cells opened" in shown_to(race.room, ada)
    assert Round(safe_cells=381, opening_cells=40).percent(41) == 1


def test_the_eleventh_room_in_ten_minutes_is_refused(client):
    assert [client.post("/races/", NEW_RACE).status_code for _ in range(11)] == [302] * 10 + [429]


def test_an_address_that_keeps_missing_codes_must_wait(client, room):
    for _ in range(MISSES_A_MINUTE + 1):
        assert client.get("/races/ZZZZZZ/").status_code == 404
    assert client.get(room.get_absolute_url()).status_code == 429
    assert client.get(room.get_absolute_url(), REMOTE_ADDR="192.0.2.1").status_code == 200


def test_the_lobby_lists_only_open_rooms_with_somebody_in_them(client):
    shown = make_room(make_guest(), access="open", name="<script>x</script>")
    private, deserted = make_room(make_guest()), make_room(make_guest(), access="open")
    deserted.members.update(present=False)
    page = client.get("/races/").text
    assert [room.code in page for room in (shown, private, deserted)] == [True, False, False]
    assert "&lt;script&gt;x" in page
    assert "<script>x" not in page + client.get(shown.get_absolute_url()).text


def test_five_matches_earn_a_place_on_the_ladder(client):
    for name, mu, races in (("ada", 26, 5), ("bob", 40, 4), ("cyd", 30, 9)):
        Rating.objects.create(player=make_player(name), mu=mu, races=races)
    page = words(client.get("/races/ladder/?page=nonsense").text)
    assert "1 cyd 1700 0 of 9 2 ada 1540 0 of 5 On their way" in page
    assert "bob 2100?" in page


def test_a_profile_lists_races_unless_it_is_private(client):
    ada, bob = make_player("ada"), make_player("bob", private=True)
    room = make_room(ada, bob)
    race = run_race(room)
    win(game_of(race, ada), ms=4321)
    lose(game_of(race, bob))
    page = client.get("/players/ada/").text
    assert "1st of 2 0:04.321" in words(page)
    assert room.code not in page
    assert "2nd of 2" not in words(client.get("/players/bob/").text)


def listed(client):
    return {row["game"].pk for row in client.get("/watch/").context["rows"]}


def test_the_watch_list_has_only_live_games_that_may_be_seen(client):
    ada, bob, cyd, dee = make_players("ada", "bob", "cyd", "dee")
    shown = {start(ada).pk, game_of(deal_coop(make_room(bob, kind="coop")), bob).pk}
    secret = start(make_player("eve", private=True))
    start(make_player("fay", suspended_until=FOR_GOOD))
    Game.objects.filter(pk=start(cyd).pk).update(seen_at=timezone.now() - timedelta(minutes=1))
    win(start(dee))
    race = run_race(make_room(cyd, dee, access="open"))
    assert listed(client) == shown
    for game in (secret, game_of(race, cyd)):
        assert client.get(f"/watch/{game.pk}/").status_code == 403


def test_a_daily_is_watched_only_after_ones_own_first_attempt(client):
    ada, bob = make_players("ada", "bob")
    game, own = start_daily(ada), start_daily(bob)
    client.force_login(bob.user)
    assert game.pk not in listed(client)
    assert client.get(f"/watch/{game.pk}/").status_code == 403
    lose(own)
    assert listed(client) == {game.pk}
    assert client.get(f"/watch/{game.pk}/").status_code == 200


def test_the_next_game_is_offered_only_if_it_may_be_watched(client):
    (ada,) = make_players("ada")
    path = f"/watch/{lose(start(ada)).pk}/next/"
    start_daily(ada)
    assert client.get(path).status_code == 204
    assert str(start(ada).pk) in client.get(path).text


def test_the_offer_of_the_next_game_follows_the_player_and_goes_when_they_stop(client):
    (ada,) = make_players("ada")
    path = f"/watch/{lose(start(ada)).pk}/next/"
    second = start(ada)
    assert client.get(path, {"shown": second.pk}).status_code == 204
    withdrawn = client.get(path, {"shown": lose(second).pk})
    assert (withdrawn.status_code, words(withdrawn.text)) == (200, "")
    third = start(ada)
    assert f'href="/watch/{third.pk}/"' in client.get(path, {"shown": second.pk}).text
