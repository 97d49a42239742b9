"""Who is sent numbers ahead, and when."""

import pytest

from games.engine.ahead import Ahead
from games.engine.log import Playthrough
from tests.games.support import make_player, playing, start
from tests.rooms.support import deal_coop, game_of, make_room, quick_room, run_race

CORNER = "......\n......\n...*.*\n......\n...*.*\n......"
AT_FIRST = [[3, 3, "2"], [3, 5, "1"], [4, 2, "2"]]
AFTER_THE_TWO = [[4, 3, "4"], [4, 4, "2"]]


@pytest.fixture
def game(transactional_db):
    return start(make_player("ada"), CORNER)


def test_a_snapshot_has_all_the_cells_and_a_change_the_new_ones(site, game):
    with playing(site, game.player, ahead=True) as tab:
        assert sorted(tab.join(game)["ahead"]) == AT_FIRST
        assert tab.move("mark", 3, 5, to="beacon")["ahead"] == []
        assert sorted(tab.move("open", 3, 3)["ahead"]) == AFTER_THE_TWO
        assert sorted(tab.join(game)["ahead"]) == AT_FIRST[1:] + AFTER_THE_TWO


def test_spectators_and_sockets_that_did_not_ask_get_none(site, game):
    with (
        playing(site, game.player, ahead=True) as asker,
        playing(site, game.player) as old_client,
        playing(site, ahead=True) as spectator,
        playing(site, game.player, ahead=True) as self_watcher,
    ):
        asker.join(game), old_client.join(game), spectator.watch(game), self_watcher.watch(game)
        old_client.move("open", 3, 3)
        assert sorted(asker.until(kind="open")["ahead"]) == AFTER_THE_TWO
        for watcher in (spectator, self_watcher):
            watcher.until(kind="open")
        for other in (old_client, spectator, self_watcher):
            assert not any("ahead" in message for message in other.heard)


def test_a_stopped_game_sends_none_until_its_resume_and_an_ended_one_none_at_all(site, game):
    with playing(site, game.player) as first, playing(site, game.player, ahead=True) as tab:
        first.join(game)
        first.move("pause")
        assert "ahead" not in tab.join(game)
        assert sorted(tab.move("resume")["ahead"]) == AT_FIRST
        assert "ahead" not in tab.move("pause")
        assert "ahead" not in tab.move("open", 3, 2)
        assert "ahead" not in tab.join(game)


def test_a_partner_is_sent_what_anothers_move_proves(site, transactional_db):
    ada, bob = make_player("ada"), make_player("bob")
    shared = game_of(deal_coop(make_room(ada, bob, kind="coop")), ada)
    with playing(site, ada) as mover, playing(site, bob, ahead=True) as partner:
        at_first = partner.join(shared)["ahead"]
        mover.join(shared)
        for x, y, _ in at_first:
            mover.move("open", x, y)
        partner.until(n=mover.n)
    news = {tuple(cell) for message in partner.heard[1:] for cell in message.get("ahead", ())}
    assert news >= set(Ahead(Playthrough(shared.board, shared.entries()).field).cells()) != set()


def test_a_racer_is_sent_them_too(site, transactional_db):
    ada = make_player("ada")
    game = game_of(run_race(quick_room(ada, make_player("bob"))), ada)
    due = Ahead(Playthrough(game.board, game.entries()).field).cells()
    with playing(site, ada, ahead=True) as racer:
        assert racer.join(game)["ahead"] == [list(cell) for cell in due]


@pytest.mark.either_database
def test_a_site_can_turn_it_off(make_site, game):
    site = make_site(env={"BEACONFIELD_SEND_AHEAD": " Off "})
    with playing(site, game.player, ahead=True) as tab:
        assert "ahead" not in tab.join(game)
        assert "ahead" not in tab.move("open", 3, 3)
