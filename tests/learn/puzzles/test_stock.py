"""The stock, and the choice of a puzzle from it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from games.engine import Technique
from learn.engine.making import KINDS
from learn.models import PuzzleAttempt, PuzzleRating, StockPuzzle
from learn.puzzles import stock
from learn.puzzles.choosing import next_puzzle
from learn.puzzles.patterns import read_pattern
from tests.accounts.support import play_as_guest, text
from tests.learn.puzzles.support import SAFE, answer, question_on, shelve, stocked

pytestmark = pytest.mark.django_db


def meet(player, puzzles):
    PuzzleAttempt.objects.bulk_create(
        PuzzleAttempt(player=player, puzzle=puzzle, first_verdict="given", last_verdict="given")
        for puzzle in puzzles
    )


@pytest.mark.parametrize("pattern", KINDS)
def test_a_new_site_has_a_puzzle_of_any_pattern_and_keeps_it_through_a_reload(client, pattern):
    question = question_on(client.get(f"/learn/puzzles/?pattern={pattern}"))
    made = StockPuzzle.objects.get()
    assert (made.position.technique, made.position.view) == (pattern, question["view"])
    assert question["link"] == f"/learn/puzzles/{made.code}/"
    assert question_on(client.get(f"/learn/puzzles/?pattern={pattern}")) == question
    assert question_on(client.get(question["address"])) == question


def test_the_next_puzzle_keeps_to_the_pattern(client):
    shelve([1100, 1200, 1300])
    first, second = shelve([2000, 2100], Technique.CHAIN)
    following = answer(client, first, SAFE, query="?pattern=chain")["next"]
    assert following["address"] == f"/learn/puzzles/{second.code}/?pattern=chain"


@pytest.mark.parametrize(
    ("typed", "pattern"),
    [
        ("1 - 2", "1-2"),
        ("1–2–1", "1-2-1"),
        ("１２２１", "1-2-2-1"),
        ("\ufeff Mine COUNT\r\n", "mine-count"),
        ("Chains", "chain"),
        ("other pairs", "pair"),
        ("one-one", "1-1"),
        ("Any", None),
    ],
)
def test_a_pattern_is_read_however_it_is_written(typed, pattern):
    assert read_pattern(typed) == pattern


@pytest.mark.parametrize("typed", ["one-number", "1-3", "\0", "<b>", "1-1" + "-" * 5000])
def test_an_unknown_pattern_is_refused_with_the_choices(client, typed):
    page = client.get("/learn/puzzles/", {"pattern": typed})
    assert page.status_code == 400
    assert "Choose 1-1, 1-2, pair, 1-2-1, 1-2-2-1, chain or mine-count." in text(page)


def test_a_stronger_player_gets_harder_puzzles_and_never_the_same_twice(
    client, django_assert_num_queries
):
    shelve(range(800, 2600, 20))
    player, given = play_as_guest(client), {1200: [], 2200: []}
    for seed in range(10):
        for points, puzzles in given.items():
            rating = PuzzleRating(mu=points, sigma=90)
            with django_assert_num_queries(2):
                puzzles.append(next_puzzle(player, rating, None, seed=str(seed)))
            meet(player, puzzles[-1:])
    for points, puzzles in given.items():
        assert all(points - 450 < puzzle.mu < points + 100 for puzzle in puzzles)


def test_who_has_met_everything_gets_a_new_puzzle_or_from_a_full_stock_the_oldest(
    client, monkeypatch
):
    monkeypatch.setattr(stock, "MOST_OF_A_PATTERN", 2)
    player, oldest = play_as_guest(client), stocked()
    meet(player, [oldest])
    made = next_puzzle(player, None, Technique.ONE_ONE, seed="")
    assert made != oldest
    meet(player, [made])
    assert next_puzzle(player, None, Technique.ONE_ONE, seed="") == oldest
    assert stocked() == oldest
    assert StockPuzzle.objects.count() == 2


def test_the_stock_grows_with_use_and_no_further(client, monkeypatch, django_assert_num_queries):
    sizes = {"AFTER_A_LOOK": 1, "AFTER_AN_ANSWER": 2, "MOST_OF_A_PATTERN": 5}
    for name, size in sizes.items():
        monkeypatch.setattr(stock, name, size)
    with django_assert_num_queries(1):
        assert stock.top_up() == 0

    shelve([1100, 1100, 1100])
    assert stock.top_up() == len(KINDS) - 1
    assert stock.top_up() == 0

    meet(play_as_guest(client), StockPuzzle.objects.filter(technique="1-1"))
    PuzzleAttempt.objects.update(last_at=timezone.now() - timedelta(hours=1))
    assert stock.top_up() == 0
    PuzzleAttempt.objects.update(last_at=timezone.now())
    while stock.top_up():
        pass
    assert stock.counts() == {**dict.fromkeys(KINDS, 2), "1-1": 5}
