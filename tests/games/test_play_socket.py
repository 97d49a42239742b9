import uuid

import pytest

from accounts.models import Player
from games.engine import analyse
from games.engine.log import Kind
from games.models import Game
from tests.games.support import SMALL, guest_cookies, make_player, playing, start, winning_cells
from tests.stats.support import ago, start_daily, start_platform


@pytest.fixture
def ada(site):
    return make_player("ada")


@pytest.fixture
def tab(site, ada):
    """Ada, at a running game on the small board."""
    with playing(site, ada) as client:
        client.join(start(ada, SMALL))
        yield client


def kinds(client):
    return [entry.kind for entry in client.stored.entries()]


def test_a_guest_has_no_row_until_the_first_click(site):
    with playing(site) as guest:
        guest.send("ping", t=1)
        guest.until(type="pong")
        assert not Player.objects.exists()
        guest.start(level="hard", x=0, y=0)
        assert guest.stored.player.is_guest
        assert not guest.stored.signed_in


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ({"level": " BEGINNER "}, ("easy", 9, 9, 10)),
        ({"level": "Medium"}, ("medium", 16, 16, 40)),
        ({"level": "expert", "style": "No-Guess"}, ("hard", 30, 16, 99)),
        ({"level": "Custom", "width": 7, "height": 20, "mines": 30}, ("custom", 7, 20, 30)),
    ],
)
def test_the_first_click_always_cascades(site, options, size):
    with playing(site) as guest:
        snapshot = guest.start(x=4, y=3, **options)
        assert tuple(snapshot[name] for name in ("level", "width", "height", "mines")) == size
        assert guest.rows[3][4] == "0"


def test_a_win_is_stored_with_its_figures_and_a_packed_log(tab):
    tab.move("mark", 0, 3, to="beacon")
    tab.move("open", 0, 0)
    opens = len(winning_cells(tab.stored))
    end = tab.win()["end"]
    game = tab.stored
    assert (end["status"], end["clean"]) == ("won", True)
    assert end["mines"] == [[0, 3], [2, 4], [4, 3]]
    assert (game.status, game.time_ms, game.ranked_ms) == ("won", end["time_ms"], end["ranked_ms"])
    assert (game.clicks, game.solved_three_bv) == (3 + opens, game.three_bv)
    assert len(game.entries()) == 3 + opens
    assert not game.moves.exists()


def test_a_first_click_that_clears_the_board_wins_at_once(site):
    with playing(site) as guest:
        snapshot = guest.start(level="custom", width=5, height=5, mines=16, x=2, y=2)
        assert (snapshot["status"], snapshot["end"]["time_ms"]) == ("won", 0)


def test_a_chord_behind_a_wrong_beacon_loses_and_the_beacon_is_named(tab):
    tab.push("mark", 1, 4, to="beacon")
    tab.push("mark", 2, 4, to="beacon")
    end = tab.move("chord", 1, 3)["end"]
    assert (end["status"], end["exploded"], end["wrong"]) == ("lost", [[0, 3]], [[1, 4]])
    tab.send("explain")
    assert tab.until(type="explanation")["wrong"] == [[1, 4]]


def test_a_loss_is_explained_from_the_position_before_it(tab):
    before = analyse(tab.view, 3)
    tab.move("open", 0, 3)
    tab.send("explain")
    explanation = tab.until(type="explanation")
    assert {tuple(cell) for cell in explanation["safe"]} == before.safe != set()
    assert not explanation["forced"]
    assert explanation["proof"]["cell"] in explanation["safe"]


def test_a_running_game_is_not_explained(tab):
    tab.send("explain")
    assert tab.until(type="error")["code"] == "not_allowed"


def test_a_resent_move_changes_nothing(site, ada, tab):
    move_id = tab.move("mark", 0, 3, to="beacon")["id"]
    tab.move("mark", 0, 3, to="none")
    with playing(site, ada) as again:
        again.join(tab.game)
        assert again.move("mark", 0, 3, to="beacon", id=move_id)["type"] == "ack"
    assert kinds(tab) == [Kind.OPEN, Kind.BEACON, Kind.CLEAR]


def test_a_resent_start_joins_the_same_game(site):
    with playing(site) as guest:
        first = guest.start(level="hard", x=5, y=5)
        again = guest.ask("start", level="hard", x=5, y=5)
        assert (again["view"], again["n"]) == (first["view"], 1)
        assert Game.objects.count() == 1


def test_a_finished_game_takes_no_more_moves(tab):
    last = tab.win()
    for move_id in (last["id"], 7):
        assert tab.move("open", 0, 3, id=move_id)["type"] == "ack"
    assert len(kinds(tab)) == last["n"]


def test_moves_sent_without_waiting_arrive_in_order(site):
    with playing(site) as guest:
        guest.game = str(uuid.uuid4())
        guest.send("start", level="hard", x=0, y=0)
        sent = [guest.push("mark", 29, 15, to=to) for to in ("beacon", "question", "none") * 20]
        guest.until(id=sent[-1])
        assert [entry.move_id for entry in guest.stored.entries()] == [0, *sent]


def test_a_move_for_another_game_joins_it_first(site, ada):
    with playing(site, ada) as client:
        client.game = str(start(ada, SMALL).pk)
        client.move("mark", 0, 3, to="question")
        assert [message["type"] for message in client.heard] == ["snapshot", "change"]


def test_two_tabs_stay_in_step(site, ada, tab):
    with playing(site, ada) as other:
        other.join(tab.game)
        for cell in [(0, 4), (1, 4), (3, 4)]:
            tab.push("mark", *cell, to="beacon")
            other.push("open", *cell)
        for client in (tab, other):
            client.until(n=7)
        assert tab.view == other.view == tab.join(tab.game)["view"]


def test_a_new_game_counts_the_running_one_as_lost_and_tells_its_tab(site, ada, tab):
    with playing(site, ada) as other:
        other.start(level="hard", x=0, y=0)
    assert tab.until(kind="resign")["end"]["status"] == "abandoned"
    assert tab.stored.status == "abandoned"


def test_a_start_with_replaces_gives_up_only_a_game_that_it_names(site, ada, tab):
    hard = {"level": "hard", "x": 0, "y": 0}
    with playing(site, ada) as other:
        refusal = other.start(**hard, replaces=[])
        assert (refusal["code"], refusal["running"]) == ("would_replace", tab.game)
        assert refusal["url"] == tab.stored.get_absolute_url()
        for wrong in (tab.game, [7], [tab.game] * 9):
            assert "replaces must be" in other.start(**hard, replaces=wrong)["message"]
        assert Game.objects.get().running
        assert other.start(**hard, replaces=[f" {tab.game.upper()}"])["status"] == "playing"
        assert other.ask("start", **hard, replaces=[tab.game])["game"] == other.game
    assert (tab.stored.status, other.stored.status) == ("abandoned", "playing")


def test_a_platform_and_yesterdays_daily_are_guarded_like_any_game(site, ada):
    yesterday = ago(1)
    start_daily(ada, yesterday)
    start_platform(ada, 1)
    with playing(site, ada) as client:
        daily = client.start(mode="daily", level="easy", replaces=[])
        platform = client.start(mode="expedition", platform=1, x=4, y=4, replaces=[])
    assert f"an unfinished Daily of {yesterday.day} {yesterday:%B}." in daily["message"]
    assert "an unfinished game on platform 1." in platform["message"]
    assert [game.running for game in Game.objects.all()] == [True, True]


def test_the_same_field_has_the_same_mines_and_first_click_and_is_practice(tab):
    opening, source = tab.view, tab.game
    tab.move("open", 0, 3)
    snapshot = tab.start(mode="practice", source=source)
    assert (snapshot["view"], snapshot["practice"], snapshot["could_rank"]) == (
        opening,
        True,
        False,
    )
    assert tab.stored.board.to_text() == SMALL


def test_practice_can_start_from_any_move(tab):
    source = tab.game
    tab.move("mark", 0, 3, to="beacon")
    upto = tab.move("hint")["n"]
    position = tab.view
    tab.move("open", 4, 3)
    snapshot = tab.start(mode="practice", source=source, upto=upto)
    assert (snapshot["view"], snapshot["hints_left"]) == (position, 3)


def test_a_running_game_cannot_be_copied_to_learn_its_mines(tab):
    assert tab.start(mode="practice", source=tab.game)["code"] == "forbidden"


def test_there_are_three_hints_and_a_hinted_win_is_not_clean(site, ada):
    with playing(site, ada) as client:
        assert client.join(start(ada, level="hard"))["could_rank"]
        for left in (2, 1, 0):
            change = client.move("hint")
            x, y = change["hint"]["cell"]
            assert change["hints_left"] == left
            assert client.rows[y][x].isdigit()
        assert client.move("hint")["code"] == "not_allowed"
        assert not client.join(client.game)["could_rank"]
        assert client.win()["end"]["clean"] is False


def test_a_hint_lifts_a_wrong_beacon_when_it_must(tab):
    for cell in analyse(tab.view, 3).safe:
        tab.move("mark", *cell, to="beacon")
    marked = tab.view.count("F")
    hint = tab.move("hint")["hint"]
    assert "beacon" in hint["text"]
    assert tab.view.count("F") == marked - 1 == tab.join(tab.game)["beacons"]


def test_a_hint_after_the_end_costs_nothing(tab):
    tab.win()
    assert tab.move("hint")["type"] == "ack"
    assert tab.stored.hints == 0


def test_a_board_too_dense_for_logic_is_refused_with_a_count_that_works(site):
    size = {"level": "custom", "style": "no-guess", "width": 12, "height": 12, "x": 0, "y": 0}
    with playing(site) as guest:
        refusal = guest.start(mines=110, **size)
        assert refusal["code"] == "too_dense"
        assert not Game.objects.exists()
        assert guest.start(mines=refusal["mines"], **size)["style"] == "no-guess"


@pytest.mark.parametrize("kind", ["join", "start", "explain", "resign", "open"])
def test_nobody_else_can_play_my_game(site, tab, kind):
    for stranger in (make_player("eve"), guest_cookies()):
        with playing(site, stranger) as client:
            client.game = tab.game
            client.send(kind, id=1, x=0, y=3, level="easy")
            assert client.read()["code"] == "forbidden"
    assert kinds(tab) == [Kind.OPEN]


def test_a_spectator_sees_the_moves_is_counted_and_cannot_move(site, tab):
    with playing(site) as spectator:
        assert spectator.watch(tab.game)["role"] == "spectator"
        assert tab.until(type="viewers")["count"] == 1
        assert spectator.move("open", 0, 3)["code"] == "forbidden"
        spectator.until(n=tab.move("mark", 0, 3, to="beacon")["n"])
        assert spectator.view == tab.view
    assert tab.until(type="viewers")["count"] == 0
