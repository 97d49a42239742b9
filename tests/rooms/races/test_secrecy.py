"""Who may learn what of a race's board, and when."""

import json

import pytest

from accounts.exports import everything
from games.visibility import Sight, sight
from rooms import services
from tests.games.support import lose, make_player, win
from tests.rooms.support import (
    count_down,
    deal_coop,
    game_of,
    make_guest,
    make_players,
    make_room,
    quick_room,
    run_race,
)

pytestmark = pytest.mark.django_db


def test_nobody_sees_a_board_before_the_start_not_even_by_leaving():
    ada, bob = make_players("ada", "bob")
    room = make_room(ada, bob)
    race = count_down(room)
    services.leave_room(room_id=room.pk, by=bob)
    games = [game_of(race, player) for player in (ada, bob)]
    assert {sight(viewer, game) for viewer in (ada, bob, None) for game in games} == {Sight.NOTHING}


@pytest.mark.parametrize("access", ["open", "private", "quick"])
def test_only_a_finished_racer_in_a_private_room_watches_a_running_race(access):
    ada, bob, outsider = make_players("ada", "bob", "cyd")
    moderator = make_player("mod", is_staff=True, is_superuser=True)
    room = quick_room(ada, bob) if access == "quick" else make_room(ada, bob, access=access)
    race = run_race(room)
    if access != "quick":
        services.join_room(room_id=room.pk, player=outsider)
    for viewer in (bob, outsider, moderator, make_guest(), None):
        assert sight(viewer, game_of(race, ada)) is Sight.NOTHING
    lose(game_of(race, bob))
    assert sight(bob, game_of(race, ada)) is (Sight.FIELD if access == "private" else Sight.NOTHING)
    for viewer in (ada, outsider, moderator, None):
        assert sight(viewer, game_of(race, bob)) is Sight.NOTHING


def test_mines_replay_and_export_wait_for_the_end_of_the_race(client):
    ada, bob = make_players("ada", "bob")
    race = run_race(make_room(ada, bob, access="open"))
    game = lose(game_of(race, bob))
    client.force_login(bob.user)
    drawing = json.dumps(game.board.to_text())
    assert sight(bob, game) is Sight.FIELD
    assert client.get(game.get_absolute_url()).url == race.room.get_absolute_url()
    result = client.get(f"/games/{game.pk}/result/").text
    assert "The race goes on" in result
    assert "3BV" not in result
    assert drawing not in json.dumps(everything(bob), default=str)
    win(game_of(race, ada))
    assert sight(bob, game) is sight(None, game) is Sight.EVERYTHING
    assert drawing in json.dumps(everything(bob), default=str)


def test_a_private_profile_is_not_watched_in_a_race_or_in_coop():
    ada, bob = make_player("ada", private=True), make_player("bob")
    race = run_race(make_room(ada, bob))
    lose(game_of(race, bob))
    assert sight(bob, game_of(race, ada)) is Sight.NOTHING
    room = make_room(bob, kind="coop")
    game = game_of(deal_coop(room), bob)
    assert sight(None, game) is Sight.FIELD
    services.join_room(room_id=room.pk, player=ada)
    assert sight(None, game) is Sight.NOTHING
    assert sight(ada, game) is sight(bob, game) is Sight.FIELD
