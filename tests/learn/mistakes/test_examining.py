"""Which games become puzzles, when, and how much work that may be."""

from datetime import timedelta

import pytest
from django.utils import timezone

from core.offload import pools
from core.outages import Unavailable
from games import days, services
from games.engine import Board
from games.engine.log import Entry, Kind
from games.models import DailyBoard, Game
from learn.mistakes import examining, sources
from learn.models import ExaminedGame, Mistake
from replays.imports.services import delete_import
from replays.models import StoredReview
from tests.games.support import end, lose, make_player, start
from tests.learn.mistakes.support import GUESS, PAGE, blunder, examine
from tests.replays.imports.support import imported, own_evf
from tests.replays.support import WALLED, client_of
from tests.rooms.support import deal_coop, game_of, make_room, quick_room, run_race
from tests.stats.support import ago, start_daily
from tests.tournaments.support import close, make_tournament, start_in

DONE = {"examined": 0, "text": "", "again": None}


def games_with_mistakes(player):
    return set(player.mistakes.values_list("game", flat=True))


def test_a_game_is_examined_only_when_its_player_asks_and_only_once(client, ada):
    game, running = blunder(ada), start(ada)
    blunder(make_player("bob"))
    assert "No mistakes to practise yet" in client.get(PAGE).text
    assert not ExaminedGame.objects.exists()
    assert examine(client) == DONE | {"examined": 1}
    assert examine(client) == examine(client, running) == DONE
    mistake = Mistake.objects.get()
    assert (mistake.player, mistake.game, mistake.technique) == (ada, game, "1-2")
    assert f'href="/games/{game.pk}/#move=1"' in client.get(PAGE).text
    assert not StoredReview.objects.exists()


def test_replaying_a_field_adds_no_double_and_no_count(client, ada):
    first = blunder(ada)
    blunder(ada, mode="practice", slot="practice", practice=True)
    examine(client)
    again = blunder(ada, mode="practice", slot="practice", practice=True)
    assert examine(client)["examined"] == 1
    assert ada.mistakes.get().game == first
    assert [row.game for row in ada.examined.all() if row.seen] == [first]
    assert list(client.get(PAGE, {"game": again.pk}).context["page"]) == [ada.mistakes.get()]


def test_a_race_waits_until_it_is_over_for_everyone(client, ada):
    race = run_race(quick_room(ada, rival := make_player("rival")))
    game = lose(game_of(race, ada))
    assert "1 game waits" in examine(client, game)["text"]
    assert not ada.examined.exists()
    services.abandon(game_id=game_of(race, rival).pk)
    assert examine(client) == DONE | {"examined": 1}


def test_same_boards_wait_until_the_tournament_closes(client, ada):
    tournament = make_tournament("same-boards")
    game = lose(start_in(tournament, ada))
    assert examine(client, game)["again"]
    assert not ada.examined.exists()
    close(tournament)
    examine(client)
    assert games_with_mistakes(ada) == {game.pk}


def test_a_daily_and_its_copies_wait_until_its_ranking_closes(client, ada):
    game = lose(start_daily(ada))
    lose(start(ada, mode="practice", slot="practice", practice=True, daily=game.daily))
    free = blunder(ada)
    assert "2 games wait" in examine(client, game)["text"]
    assert games_with_mistakes(ada) == {free.pk}
    DailyBoard.objects.filter(date=days.today()).update(date=ago(2))
    assert examine(client) == DONE | {"examined": 2}
    assert games_with_mistakes(ada) == {free.pk, game.pk}


def test_a_co_op_guess_goes_to_whoever_made_it(client, ada):
    bob = make_player("bob")
    played = deal_coop(make_room(ada, bob, kind="coop"))
    game = game_of(played, bob)
    seat = game.rules.seat_of(game, bob)
    end(game, [Entry(Kind.OPEN, *min(game.board.mines), 500, seat=seat)])
    assert examine(client)["examined"] == examine(client_of(bob))["examined"] == 1
    assert Mistake.objects.get().player == bob


def test_an_old_replay_counts_from_its_import_and_its_puzzle_goes_with_it(client, ada):
    played = blunder(ada)
    entries = [Entry(Kind.OPEN, 0, 0), GUESS]
    game = imported(client, own_evf(Board.from_text(WALLED), entries, started_us=16 * 10**14))
    assert game.started_at.year == 2020
    examine(client)
    assert [mistake.game for mistake in client.get(PAGE).context["page"]] == [game, played]
    address = ada.mistakes.get(game=game).get_absolute_url()
    delete_import(game=game)
    assert client.get(address).status_code == 404
    assert ada.examined.get().game == played


def test_work_is_bounded_for_each_request_and_each_day(client, ada, monkeypatch):
    monkeypatch.setattr(examining, "GAMES_A_RUN", 2)
    monkeypatch.setattr(examining, "GAMES_A_DAY", 3)
    games = [blunder(ada, field) for field in range(4)]
    assert examine(client) == {
        "examined": 2,
        "text": "Looking through your games: 2 to go.",
        "again": 0,
    }
    last = examine(client)
    assert "games a day" in last["text"]
    assert last["again"] is None
    assert games_with_mistakes(ada) == {game.pk for game in games[1:]}
    blunder(bob := make_player("bob"))
    assert examine(client_of(bob))["examined"] == 1


def test_rows_are_bounded_and_a_mistake_in_training_outlasts_newer_ones(client, ada, monkeypatch):
    monkeypatch.setattr(sources, "NEWEST_PLAYED", 2)
    monkeypatch.setattr(examining, "MOST_MISTAKES", 2)
    missed = blunder(ada)
    examine(client)
    ada.mistakes.update(showings=1, stage=1)
    *_, second_last, last = (blunder(ada, field) for field in (1, 2, 3))
    examine(client)
    assert {row.game for row in ada.examined.all()} == {second_last, last}
    assert games_with_mistakes(ada) == {missed.pk, last.pk}


def test_a_review_leads_to_its_own_mistakes_however_old_the_game(client, ada, monkeypatch):
    monkeypatch.setattr(sources, "NEWEST_PLAYED", 1)
    old, _ = blunder(ada), blunder(ada, 1)
    link = f"{PAGE}?game={old.pk}"
    stranger = client_of(make_player("bob"))
    assert link in client.get(old.get_absolute_url()).text
    assert link not in stranger.get(old.get_absolute_url()).text
    assert examine(stranger, old) == DONE
    assert stranger.get(link).context["game"] is None
    assert "not been looked at yet" in client.get(link).text
    assert f'data-url="{PAGE}examine/?game={old.pk}"' in client.get(link).text
    examine(client, old)
    assert [mistake.game for mistake in client.get(link).context["page"]] == [old]


def test_a_huge_board_is_left_out_and_says_so(client, ada, monkeypatch):
    monkeypatch.setattr(sources, "MOST_CELLS", 39)
    game = blunder(ada)
    assert examine(client, game) == DONE
    assert "too large" in client.get(PAGE, {"game": game.pk}).text


def test_a_damaged_game_is_passed_over(client, ada, caplog):
    good, bad = blunder(ada), blunder(ada, 1)
    Game.objects.filter(pk=bad.pk).update(packed_log=b"\xff")
    assert examine(client)["again"] is None
    assert examine(client) == DONE
    assert games_with_mistakes(ada) == {good.pk}
    assert str(bad.pk) in caplog.text


def test_a_game_that_hangs_the_solver_lets_others_by_and_is_given_up(client, ada, monkeypatch):
    good, bad = blunder(ada), blunder(ada, 1)
    tries = []

    def run(work, board, *arguments):
        if board == bad.board:
            tries.append(board)
            raise Unavailable
        return work(board, *arguments)

    monkeypatch.setattr(pools.reviews, "run_blocking", run)
    assert "busy" in examine(client)["text"]
    assert examine(client)["again"]
    assert games_with_mistakes(ada) == {good.pk}
    for _ in range(examining.MOST_TRIES):
        ada.examined.exclude(retry_at=None).update(retry_at=timezone.now() - timedelta(seconds=1))
        last = examine(client)
    assert last == DONE
    assert len(tries) == examining.MOST_TRIES


@pytest.mark.parametrize("meanwhile", ["second tab", "deletion"])
def test_what_happens_during_the_work_leaves_nothing_wrong(client, ada, monkeypatch, meanwhile):
    game = blunder(ada)

    def run(work, *arguments):
        if meanwhile == "deletion":
            game.delete()
        else:
            assert examine(client)["text"] == "Looking through your games: 1 to go."
        return work(*arguments)

    monkeypatch.setattr(pools.reviews, "run_blocking", run)
    examine(client)
    assert ada.mistakes.count() == ada.examined.count() == (meanwhile == "second tab")
