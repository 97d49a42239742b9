from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier

import pytest
from django.db import connection

from core.db.connections import releasing_connection
from core.offload import pools
from core.offload.helpers import wire
from core.outages import Unavailable
from games.engine.log import Entry, Kind, Playthrough
from games.engine.review import Verdict
from games.models import Game
from replays import reviews
from replays.models import StoredReview
from replays.reviews import review_of
from replays.script import MOST_MOMENTS, Script
from tests.games.engine.logs import careful_game, dead_fifty_fifty, messy_game
from tests.games.support import end, make_player, start, win
from tests.replays.support import WALLED, eventful_loss, store
from tests.support.waiting import PATIENCE

pytestmark = pytest.mark.django_db


def script_of(game):
    return Script(game, review_of(game))


def test_a_review_is_computed_on_first_asking_and_never_again(monkeypatch):
    game = eventful_loss(make_player("ada"))
    assert not StoredReview.objects.exists()
    first = review_of(game)
    assert [opened.verdict for opened in first.opens[:2]] == [Verdict.PROVEN, Verdict.NEEDLESS]
    monkeypatch.setattr(pools, "reviews", None)
    monkeypatch.setattr(pools, "large_reviews", None)
    assert review_of(Game.objects.get()) == first


@pytest.mark.postgres
@pytest.mark.django_db(transaction=True)
def test_viewers_who_ask_at_once_share_one_computation_and_hold_no_connection(monkeypatch):
    game, together, held = eventful_loss(make_player("ada")), Barrier(3), []

    def ask_the_worker(_, pool, call):
        held.append(connection.connection)
        return wire.perform(call)

    def ask(_):
        together.wait()
        return releasing_connection(review_of, game)

    monkeypatch.setattr(pools, "_has_worker", lambda: True)
    monkeypatch.setattr(pools, "in_worker", ask_the_worker)
    with ThreadPoolExecutor(3) as viewers:
        first, second, third = viewers.map(ask, range(3))
    assert first == second == third
    assert held == [None]


def test_viewers_who_wait_for_a_review_share_its_failure_and_a_later_one_tries_again(monkeypatch):
    game, tries, waits = eventful_loss(make_player("ada")), [], Barrier(3)

    def fail_once_all_wait(game):
        tries.append(game)
        waits.wait(PATIENCE)
        raise Unavailable

    @contextmanager
    def waiting():
        waits.wait(PATIENCE)
        yield

    with monkeypatch.context() as patch, ThreadPoolExecutor(3) as viewers:
        patch.setattr(reviews, "stored_review", lambda game: None)
        patch.setattr(reviews, "_compute", fail_once_all_wait)
        patch.setattr(pools, "waiting", waiting)
        asked = [viewers.submit(review_of, game) for _ in range(3)]
        assert {type(answer.exception()) for answer in asked} == {Unavailable}
    assert len(tries) == 1
    assert review_of(game) is not None


def test_a_running_game_has_no_review():
    with pytest.raises(ValueError, match="still running"):
        review_of(start(make_player("ada")))


@pytest.mark.postgres
@pytest.mark.parametrize("guess_rate", [0, 1])
def test_a_hard_game_and_its_review_take_under_4_kb(guess_rate):
    review_of(store(make_player("ada"), *careful_game(1, guess_rate=guess_rate), level="hard"))
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_column_size(g.*) + pg_column_size(r.*)"
            " FROM games_game g, replays_storedreview r"
        )
        assert 1000 < cursor.fetchone()[0] < 4000


def test_each_mistake_becomes_a_moment_with_its_cause():
    script = script_of(eventful_loss(make_player("ada")))
    assert [(m.step.number, m.title, m.brief) for m in script.moments] == [
        (2, "Hesitation", "4.0 s; a 1-2 was waiting"),
        (3, "Needless guess", "14% risk"),
        (4, "Wasted click", "a chord on a 1 with no beacons"),
        (5, "Wrong beacon", "fatal"),
        (6, "Needless guess", "a certain mine, fatal"),
    ]
    missed = script.moments[1]
    assert missed.highlight["numbers"]
    assert script.game.board.mines.isdisjoint(missed.highlight["safe"])
    assert (script.soundness, script.headline[:23]) == (33, "This loss was avoidable")


def test_a_forced_guess_is_set_against_the_best_odds_on_offer():
    game = start(make_player("ada"), ".*...\n.....\n.....\n.....\n...**")
    script = script_of(end(game, [Entry(Kind.OPEN, 1, 0, 500)]))
    (moment,) = script.moments
    assert (moment.title, moment.brief) == ("Forced guess", "33% risk, fatal; best 10%")
    assert moment.lesson.url == "/learn/guessing/"
    assert script.headline.startswith("Lost on a forced guess")


def test_a_dead_fifty_fifty_is_sound_play_and_the_review_says_why():
    script = script_of(store(make_player("ada"), *dead_fifty_fifty((Kind.OPEN, 0, 0, 9000))))
    wait, guess = script.moments[-2:]
    assert wait.brief == "9.0 s; nothing to find here"
    assert "Safe cells waited elsewhere" in wait.text
    assert guess.lesson.url == "/learn/fifty-fifty/"
    assert (guess.title, guess.brief) == ("Forced guess", "50% risk, fatal, the best on offer")
    assert guess.text.startswith("Safe cells were waiting, but none of them could ever have")
    assert script.headline == "Lost on a forced guess: no safe move could ever have settled it."
    assert (script.soundness, script.counts["needless"]) == (100, 0)


@pytest.mark.parametrize(
    ("then", "packed_by_417ae7e", "enclosed"),
    [
        (
            [(Kind.OPEN, 0, 0, 9000)],
            "0178da6362619ae0c7c4c0c673a1879181870104985878b89858389819191901381f0294",
            {6},
        ),
        (
            [(Kind.BEACON, 0, 0, 9000), (Kind.RESIGN, 0, 0, 9100)],
            "0178da63606060e3b9d0c3c8c0c700024c0c2c3c5c4c2c1ccc8c8c8c00218701ae",
            {6},
        ),
        ([(Kind.RESIGN, 0, 0, 500)], "0178da63606060e0618001000086000d", set()),
    ],
)
def test_an_old_review_is_corrected_once_and_only_if_it_could_be_wrong(
    monkeypatch, then, packed_by_417ae7e, enclosed
):
    game = store(make_player("ada"), *dead_fifty_fifty(*then))
    old = bytes.fromhex(packed_by_417ae7e)
    StoredReview.objects.create(game=game, packed=old)
    review = review_of(game)
    assert (review.enclosed, review.lessons, review.judged(Verdict.NEEDLESS)) == (enclosed, {}, [])
    assert (bytes(StoredReview.objects.get().packed) != old) == bool(enclosed)
    monkeypatch.setattr(reviews, "_compute", None)
    assert review_of(game) == review


def test_a_flood_of_wasted_clicks_is_counted_in_full_but_listed_in_part():
    clicks = [Entry(Kind.OPEN, 0, 0, 1)] * (MOST_MOMENTS + 5)
    script = script_of(end(start(make_player("ada"), WALLED), [*clicks, Entry(Kind.RESIGN, at=2)]))
    assert (script.counts["wasted"], len(script.moments)) == (MOST_MOMENTS + 5, MOST_MOMENTS)
    assert script.soundness is None


def test_a_game_won_by_its_first_click_has_nothing_to_judge():
    game = start(make_player("ada"), ".....\n.....\n.....\n.....\n....*")
    assert script_of(game).headline == "There was no open to judge."


def test_a_hint_is_captioned_but_not_judged():
    script = script_of(win(start(make_player("ada")), hinted=True))
    assert (script.moves[1]["caption"], script.moves[1]["topic"]) == ("Hint", None)


@pytest.mark.parametrize("seed", range(12))
def test_a_scripts_moves_add_up_to_the_finished_field(seed):
    board, entries = messy_game(seed, (9, 9, 12))
    script = script_of(store(make_player("ada"), board, entries))
    rows = [["#"] * 9 for _ in range(9)]
    for move in script.moves:
        for x, y, symbol in move["cells"]:
            rows[y][x] = symbol
    assert "\n".join(map("".join, rows)) == Playthrough(board, entries).field.view()
    assert script.moves[-1]["ms"] == script.game.time_ms
