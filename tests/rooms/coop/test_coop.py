"""Several players at one board."""

import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.apps import apps

from core.refusals import Refusal
from games.engine.log import Entry, Kind, Playthrough
from games.visibility import seat_of
from rooms import services
from rooms.services import Field
from tests.games.support import end, playing, winning_cells
from tests.rooms.support import (
    cookies_of,
    deal_coop,
    game_of,
    in_room,
    make_guest,
    make_players,
    make_room,
)

pytestmark = pytest.mark.django_db

MOVES_EACH = 60


def random_moves(board, rng):
    """Any move but a fatal one, so that the board lasts while the clients collide on it."""
    for _ in range(MOVES_EACH):
        cell = rng.randrange(board.width), rng.randrange(board.height // 2)
        if cell in board.mines:
            yield "mark", cell, {"to": rng.choice(["beacon", "beacon", "question", "none"])}
        else:
            kind = rng.choice(["open", "open", "chord", "mark"])
            yield kind, cell, {"to": rng.choice(["question", "none"])} if kind == "mark" else {}


def play_at_once(sites, seed):
    players = [make_guest() for _ in range(8)]
    room = make_room(*players, kind="coop", field=Field("medium", 16, 16, 40, "classic"))
    game = game_of(deal_coop(room), players[0])
    scripts = [list(random_moves(game.board, random.Random(seed + seat))) for seat in range(8)]

    def send_all(client, script):
        ids = [client.push(kind, *cell, **fields) for kind, cell, fields in script]
        client.until(id=ids[-1])
        return ids

    with ExitStack() as stack:
        clients = [
            stack.enter_context(playing(sites[seat % len(sites)], cookies_of(player)))
            for seat, player in enumerate(players)
        ]
        assert [client.join(game)["seat"] for client in clients] == list(range(8))
        with ThreadPoolExecutor(8) as threads:
            sent = list(threads.map(send_all, clients, scripts))
        entries = clients[0].stored.entries()
        for client in clients:
            if client.n < len(entries):
                client.until(n=len(entries))
        assert {client.view for client in clients} == {
            Playthrough(game.board, entries).field.view()
        }
    for seat, ids in enumerate(sent):
        assert [entry.move_id for entry in entries[1:] if entry.seat == seat] == ids


def test_eight_clients_moving_at_once_all_end_on_the_fold_of_the_log(site):
    play_at_once([site], seed=6)


def test_eight_clients_on_two_workers_all_end_on_the_fold_of_the_log(make_site, redis_server):
    play_at_once([make_site(redis=redis_server), make_site(redis=redis_server)], seed=60)


def test_two_players_marking_one_cell_at_once_leave_one_beacon(site):
    ada, bob = make_players("ada", "bob")
    game = game_of(deal_coop(make_room(ada, bob, kind="coop")), ada)
    mine = min(game.board.mines)
    with playing(site, ada) as first, playing(site, bob) as second:
        sent = {client: client.join(game) for client in (first, second)}
        sent = {client: client.push("mark", *mine, to="beacon") for client in sent}
        answers = [client.until(id=move_id) for client, move_id in sent.items()]
        (owner,) = (answer["seat"] for answer in answers if answer["cells"])
        assert first.join(game)["owners"] == [[*mine, owner]]
        assert first.move("pause")["code"] == first.move("resign")["code"] == "not_allowed"


def stats_rows():
    models = apps.get_app_config("stats").get_models()
    return {model: list(model.objects.order_by("pk").values()) for model in models}


def test_shares_credit_each_mover_and_no_solo_statistic_changes():
    ada, bob = make_players("ada", "bob")
    before = stats_rows()
    played = deal_coop(make_room(ada, bob, kind="coop"))
    game = game_of(played, ada)
    cells = winning_cells(game)
    field = Playthrough(game.board, game.entries()).field
    by_bob = len(field.open(*cells[0]))
    moves = [
        Entry(Kind.BEACON, *min(game.board.mines), seat=1),
        Entry(Kind.OPEN, *cells[0], seat=1),
        *(Entry(Kind.OPEN, *cell, seat=0) for cell in cells[1:]),
    ]
    assert end(game, moves).won
    shares = list(played.entrants.values_list("opened", "beacons"))
    assert shares == [(played.safe_cells - field.opened, 0), (by_bob, 1)]
    assert stats_rows() == before


def test_a_board_that_its_opening_clears_ends_at_once():
    room = make_room(make_guest(), kind="coop", field=Field("custom", 5, 5, 1, "classic"))
    played = deal_coop(room, "*....\n.....\n.....\n.....\n.....")
    assert played.entrants.get().finish == "cleared"
    assert room.running_round() is None


def test_a_partner_who_leaves_cannot_move_and_comes_back_to_the_same_seat():
    ada, bob, cyd = make_players("ada", "bob", "cyd")
    room = make_room(ada, bob, kind="coop")
    game = game_of(deal_coop(room), ada)
    services.leave_room(room_id=room.pk, by=bob)
    assert seat_of(bob, game) is None
    for player in (cyd, bob):
        services.join_room(room_id=room.pk, player=player)
    assert [seat_of(player, game) for player in (ada, bob, cyd)] == [0, 1, 2]


def test_only_the_host_gives_a_board_up():
    ada, bob = make_players("ada", "bob")
    room = make_room(ada, bob, kind="coop")
    played = deal_coop(room)
    assert deal_coop(room) is None
    with pytest.raises(Refusal, match="Only the host"):
        services.give_up(room_id=room.pk, by=bob)
    services.give_up(room_id=room.pk, by=ada)
    assert game_of(played, ada).status == "abandoned"


def test_a_board_too_dense_for_no_guess_names_a_count_that_works(site):
    (ada,) = make_players("ada")
    room = make_room(ada, kind="coop", field=Field("custom", 12, 12, 110))
    with in_room(site, room, ada) as page:
        mines = page.refusal("deal")["mines"]
        page.send("field", level="Custom", width=12, height="12", mines=mines)
        page.send("deal")
        assert page.until(round=1)["field"]["mines"] == mines
