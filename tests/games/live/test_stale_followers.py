"""A worker's memory of a game, and of who may follow it, gives way to the database."""

from accounts.models import User
from accounts.services import delete_account
from tests.games.support import SMALL, lose, make_player, playing, start


def test_a_new_game_that_takes_a_deleted_games_id_inherits_nothing(site):
    ada = make_player("ada")
    old = lose(start(ada, SMALL))
    with playing(site) as spectator, playing(site, make_player("bo")) as client:
        spectator.watch(old)
        delete_account(user=ada.user)
        client.game = str(old.pk)
        snapshot = client.ask("start", level="hard", x=5, y=5)
        assert (snapshot["level"], snapshot["n"], snapshot["end"]) == ("hard", 1, None)
        assert client.move("mark", 5, 5, to="beacon")["n"] == 2
        assert spectator.until(type="error")["code"] == "not_found"
        spectator.send("ping", t=1)
        spectator.until(type="pong")
    assert "change" not in [message["type"] for message in spectator.heard]


def test_a_spectator_is_sent_away_from_a_private_game_even_if_the_broadcast_is_lost(site):
    game = start(make_player("ada"), SMALL)
    with playing(site) as spectator:
        spectator.watch(game)
        User.objects.update(private=True)
        assert spectator.until(type="error")["code"] == "forbidden"
