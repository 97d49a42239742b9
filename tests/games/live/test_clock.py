import time
from datetime import timedelta

import pytest
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from games import services
from games.engine.log import Entry, Kind
from games.jobs import expire_games
from games.live.writer import Row, insert_moves
from games.models import Game
from tests.games.support import SMALL, make_player, playing, start
from tests.support.waiting import wait_until


@pytest.fixture
def ada(transactional_db):
    return make_player("ada")


@pytest.fixture
def tab(site, ada):
    """The tab that controls Ada's game."""
    with playing(site, ada, tab=1) as client:
        client.join(start(ada, SMALL))
        client.move("resume")
        yield client


def last_entry(game_id):
    return Game.objects.get(pk=game_id).entries()[-1]


def test_stopped_time_is_left_out_of_my_time_and_counted_in_the_ranked_one(tab):
    tab.move("pause")
    time.sleep(0.2)
    tab.move("resume")
    end = tab.win()["end"]
    stop, resume = tab.stored.entries()[2:4]
    assert (stop.kind, resume.kind) == (Kind.PAUSE, Kind.RESUME)
    assert end["ranked_ms"] - end["time_ms"] == resume.at - stop.at >= 199


def test_a_stopped_field_is_hidden_from_its_player_and_from_spectators(site, tab):
    field = tab.view
    tab.move("pause")
    with playing(site) as spectator:
        for snapshot in (tab.join(tab.game), spectator.watch(tab.game)):
            assert (snapshot["view"], snapshot["stopped"]) == (None, "pause")
        tab.move("resume")
        assert spectator.until(kind="resume")["view"] == field


def test_a_move_on_a_stopped_game_resumes_it_first(tab):
    tab.move("pause")
    tab.move("mark", 0, 3, to="beacon")
    assert [e.kind for e in tab.stored.entries()[-3:]] == [Kind.PAUSE, Kind.RESUME, Kind.BEACON]


def test_the_browsers_clock_sets_no_time(tab):
    end = tab.move("open", 0, 3, t=9_000_000_000)["end"]
    assert tab.stored.entries()[-1].client_ms == 9_000_000_000
    assert end["ranked_ms"] < 9_000_000


def test_a_forgotten_second_tab_stops_nothing(site, ada, tab):
    with playing(site, ada, tab=2) as forgotten:
        forgotten.join(tab.game)
        assert forgotten.move("pause", reason="hidden")["type"] == "ack"
    tab.move("mark", 0, 3, to="beacon")
    assert [entry.kind for entry in tab.stored.entries()] == [Kind.OPEN, Kind.RESUME, Kind.BEACON]


def test_the_tab_that_last_moved_controls_the_clock(site, ada, tab):
    with playing(site, ada, tab=2) as other:
        other.join(tab.game)
        assert other.move("mark", 0, 3, to="beacon")["tab"] == 2
        assert tab.move("pause", reason="hidden")["type"] == "ack"
    assert tab.until(kind="stop")["stopped"] == "away"


def test_closing_the_tab_that_started_a_game_stops_its_clock(site):
    with playing(site) as guest:
        guest.start(level="hard", x=0, y=0)
    wait_until(lambda: last_entry(guest.game).kind is Kind.AWAY)


@pytest.mark.either_database
def test_a_silent_connection_counts_as_stopped_from_its_last_heartbeat(site):
    with playing(site, heartbeat=False) as tab:
        tab.start(level="hard", x=0, y=0)
        with pytest.raises(ConnectionClosed, match="4408"):
            tab.read()
    stop = wait_until(lambda: (entry := last_entry(tab.game)).kind is Kind.AWAY and entry)
    silence = services.ms_since_start(tab.stored, timezone.now()) - stop.at
    assert silence > 14_000


def test_a_tab_that_comes_back_on_a_new_socket_was_away_meanwhile(site, ada, tab):
    with playing(site, ada, tab=1) as again:
        assert again.join(tab.game)["stopped"] == "away"
        again.move("resume")
        tab.socket.close()
        again.move("mark", 0, 3, to="beacon")
        assert [e.kind for e in again.stored.entries()[2:]] == [Kind.AWAY, Kind.RESUME, Kind.BEACON]


def test_a_heartbeat_is_stored_and_carries_the_latest_move_number(tab):
    tab.send("ping", t=12.5)
    assert tab.until(type="pong") == {"type": "pong", "t": 12.5, "game": tab.game, "n": 2}
    wait_until(lambda: tab.stored.seen_at > tab.stored.started_at)


def left_behind(player, *, ago):
    """A game whose worker died five seconds into it."""
    game = start(player, SMALL, started_at=timezone.now() - ago)
    Game.objects.filter(pk=game.pk).update(seen_at=game.started_at + timedelta(seconds=5))
    return game


def test_the_time_that_a_server_was_down_is_not_charged(site, ada):
    with playing(site, ada) as client:
        snapshot = client.join(left_behind(ada, ago=timedelta(hours=1)))
    assert (snapshot["stopped"], snapshot["time_ms"]) == ("away", 5000)


def test_a_game_left_for_a_week_counts_as_lost(ada):
    old = left_behind(ada, ago=timedelta(days=7, minutes=1))
    recent = left_behind(make_player("bo"), ago=timedelta(days=6))
    revisited = left_behind(make_player("cy"), ago=timedelta(days=8))
    insert_moves([Row(revisited.pk.hex, 2, Entry(Kind.RESUME, at=2 * 86_400_000))])
    expire_games()
    assert Game.objects.get(pk=revisited.pk).running
    old.refresh_from_db()
    recent.refresh_from_db()
    assert (old.status, old.time_ms, recent.status) == ("abandoned", 5000, "playing")


@pytest.mark.parametrize(("in_sight_ms", "counted"), [(0, 0), (700, 700), (10**9, None)])
def test_time_in_sight_through_a_drop_goes_on_my_clock_up_to_the_gap(
    site, ada, in_sight_ms, counted
):
    game = start(ada, SMALL, started_at=timezone.now() - timedelta(seconds=60))
    insert_moves([Row(game.pk.hex, 2, Entry(Kind.AWAY, at=1000))])
    with playing(site, ada) as tab:
        tab.join(game)
        shown = tab.move("resume", in_sight_ms=in_sight_ms)["time_ms"]
        end = tab.win()["end"]
    *_, first_move = tab.stored.entries()[:4]
    if counted is None:
        assert end["time_ms"] == end["ranked_ms"] >= shown >= 60_000
    else:
        assert 1000 + counted <= shown <= end["time_ms"]
        assert end["ranked_ms"] - end["time_ms"] in range(59_000 - counted, first_move.at - counted)


def test_time_in_sight_ends_no_other_tabs_pause_and_must_be_a_duration(site, ada, tab):
    assert tab.move("resume", in_sight_ms=500)["type"] == "ack"
    tab.move("pause")
    with playing(site, ada, tab=2) as other:
        other.join(tab.game)
        assert other.move("resume", in_sight_ms=500)["type"] == "ack"
    assert "in_sight_ms must be" in tab.move("resume", in_sight_ms=-1)["message"]
    tab.move("resume", in_sight_ms=10**9)
    pause, resume = tab.stored.entries()[-2:]
    assert (pause.kind, resume.kind, resume.at) == (Kind.PAUSE, Kind.RESUME, pause.at)
