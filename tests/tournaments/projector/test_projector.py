"""What the projector is told, and whose board it shows."""

import asyncio
from unittest import mock

import pytest
from django.utils import timezone

from accounts.models import Player, User
from accounts.services import set_private
from core import broadcast
from core.offload import pools
from core.qr_codes import qr_code
from games.engine.log import Kind
from games.models import Game, Move, Standing
from tests.games.support import lose, make_player
from tests.tournaments.support import MINUTE, close, enter, make_tournament, start_in, win_in
from tournaments import prompts
from tournaments.models import Entrant, Tournament
from tournaments.projector import feeds
from tournaments.projector.leader import Choice


def address_of(tournament):
    return f"/tournaments/{tournament.code}/projector/"


def told(tournament):
    tournament.refresh_from_db()
    return {message["type"]: message for message in feeds.wall_messages(tournament)[0]}


def shown(tournament):
    """Whose game is shown, which game, and whose starts are awaited."""
    choice = feeds.wall_messages(tournament)[1]
    awaited = Player.objects.filter(pk__in=choice.awaited)
    return choice.row and choice.row.name, choice.game, {player.name for player in awaited}


def play_now(tournament, player):
    return start_in(tournament, player, started_at=timezone.now()).pk


def test_anyone_with_the_code_gets_the_public_address_and_no_site_header(client, db, settings):
    settings.SITE_URL = "https://mines.example"
    tournament = make_tournament(audience="private", name="</script><b>")
    page = client.get(f"/tournaments/{tournament.spaced_code.lower()}/projector/").text
    assert qr_code(f"https://mines.example/tournaments/{tournament.code}/").path in page
    assert ">mines.example<wbr>/tournaments/<" in page
    assert tournament.spaced_code in page
    for absent in ("No phone can reach", "site-menu", "site-foot", "</script><b>"):
        assert absent not in page


@pytest.mark.parametrize("host", ["localhost:8000", "127.0.0.1:8000", "[::1]:8000"])
def test_an_address_that_no_phone_can_reach_is_pointed_out(client, db, host):
    page = client.get(address_of(make_tournament()), headers={"Host": host})
    assert "No phone can reach this address" in page.text


def test_a_groups_projector_is_closed_to_outsiders(client, db):
    address = address_of(make_tournament(audience="group"))
    assert client.get(address).status_code == 302
    client.force_login(make_player("Eve").user)
    assert client.get(address).status_code == 403


def test_the_board_is_the_best_placed_players_who_is_playing_and_can_be_watched(db):
    tournament = make_tournament()
    ada, bob, cy = enter(tournament, "Ada", "Bob", "Cy")
    everybody = {"Ada", "Bob", "Cy"}
    assert shown(tournament) == (None, None, everybody)
    first = play_now(tournament, bob)
    assert shown(tournament) == ("Bob", first, {"Ada", "Bob"})
    Game.objects.filter(pk=first).delete()

    # Both won minutes ago. While nobody plays, the leader's last game stays.
    won = win_in(tournament, cy, 10_000).pk
    win_in(tournament, bob, 20_000)
    assert shown(tournament) == ("Cy", won, everybody)
    second = play_now(tournament, bob)
    assert shown(tournament) == ("Bob", second, {"Cy", "Bob"})
    leading = play_now(tournament, cy)
    assert shown(tournament) == ("Cy", leading, {"Cy"})
    lose(Game.objects.get(pk=leading), ms=0)
    assert shown(tournament) == ("Cy", leading, {"Cy"})

    set_private(user=cy.user, private=True)
    assert shown(tournament) == ("Bob", second, {"Bob"})
    assert told(tournament)["leader"]["player"] == {"player_id": bob.pk, "name": "Bob", "place": 2}
    set_private(user=bob.user, private=True)
    assert shown(tournament) == (None, None, {ada.name})


def test_a_leader_who_has_left_a_game_running_gives_way_until_their_next_move(db):
    tournament = make_tournament()
    ada, bob = enter(tournament, "Ada", "Bob")
    win_in(tournament, ada)
    left = start_in(tournament, ada, started_at=timezone.now() - 2 * MINUTE)
    play_now(tournament, bob)
    assert shown(tournament)[0] == "Bob"
    move = {"kind": Kind.OPEN, "x": 0, "y": 0, "move_id": 1, "seat": 0, "tab": 1}
    Move.objects.create(game=left, number=2, at=115_000, **move)
    assert shown(tournament)[:2] == ("Ada", left.pk)


def test_the_board_is_one_that_sight_gives_an_outsider(db):
    tournament = make_tournament()
    game = start_in(tournament, make_player("Ada"))
    with mock.patch.object(game.rules, "may_watch", return_value=False):
        assert shown(tournament)[1] is None


def test_same_boards_names_no_game_even_to_staff(admin_client):
    tournament = make_tournament("same-boards")
    ada, bob = enter(tournament, "Ada", "Bob")
    games = [win_in(tournament, ada), start_in(tournament, ada), start_in(tournament, bob)]
    lose(games[-1])
    page = admin_client.get(address_of(tournament)).text
    assert [game for game in games if str(game.pk) in page] == []
    assert feeds.wall_messages(tournament)[1] == Choice()
    cleared, lost = told(tournament)["rows"]["rows"]
    assert (cleared["wins"], cleared["score"]) == ("1/2", "0:30.000")
    assert (lost["wins"], lost["score"]) == ("0/2", f"{bob.tournament_entries.get().cells} cells")


def test_the_podium_comes_at_the_close_and_says_what_became_of_it(db):
    tournament = make_tournament()
    players = enter(tournament, "Ada", "Bob", "Cy", "Di")
    games = [win_in(tournament, player, 9_000 + at) for at, player in enumerate(players)]
    assert told(tournament)["podium"]["html"] == ""
    close(tournament)
    podium = told(tournament)["podium"]["html"]
    assert [player.name in podium for player in players] == [True, True, True, False]
    assert "Provisional" not in podium
    assert told(tournament)["leader"]["game"] is None
    Game.objects.filter(pk=games[0].pk).update(standing=Standing.HELD)
    assert "Provisional" in told(tournament)["podium"]["html"]
    for field, word in (("voided", "voided"), ("cancelled", "was cancelled")):
        Tournament.objects.update(**{field: True})
        podium = told(tournament)["podium"]["html"]
        assert (word in podium, "Ada" in podium) == (True, False)


def test_a_crowd_costs_no_more_queries_and_its_latest_are_named_before_the_start(
    db, django_assert_max_num_queries
):
    tournament = make_tournament(starts_in=MINUTE)
    users = User.objects.bulk_create(User(username=f"p{n}", name_key=f"p{n}") for n in range(150))
    players = Player.objects.bulk_create(Player(user=user) for user in users)
    Entrant.objects.bulk_create(Entrant(tournament=tournament, player=each) for each in players)
    before = told(tournament)["rows"]
    assert (len(before["rows"]), before["rows"][-1]["name"], before["entrants"]) == (
        100,
        "p149",
        150,
    )
    Tournament.objects.update(starts_at=timezone.now() - 10 * MINUTE)
    with django_assert_max_num_queries(4):
        assert told(tournament)["rows"]["rows"][-1]["name"] == "p99"


async def test_only_a_start_that_would_be_shown_causes_a_refresh():
    feed, reading = feeds.ProjectorFeed.of(1), feeds.WallDrawing(awaited=frozenset({7}))
    socket, refreshed = mock.Mock(player_id=None), asyncio.Event()
    socket.show.side_effect = lambda _: refreshed.set()

    async def read_while_the_leader_starts(*_):
        if not socket.show.called:
            broadcast.publish_on_loop(prompts.starts_topic(1), {"player": 7})
        return reading

    with mock.patch.object(pools.feeds, "run", read_while_the_leader_starts):
        feed.add(socket)
        try:
            async with asyncio.timeout(5):  # Less than a feed waits unprompted.
                while socket.show.call_count < 2:
                    await refreshed.wait()
                    refreshed.clear()
            assert [feed.concerns({"player": player}) for player in (7, 8)] == [True, False]
            assert feed.concerns({})
            assert not feed.concerns({"player": 7, "group": None})
        finally:
            feed.remove(socket)
