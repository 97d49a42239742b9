import math
from random import Random
from statistics import correlation, mean

from learn.engine.making import KINDS
from learn.models import StockPuzzle
from learn.puzzles import ratings
from learn.puzzles.choosing import VARIETY_POINTS


def new_puzzle(points, pk=None):
    return StockPuzzle(pk=pk, mu=points, sigma=ratings.PUZZLE_DOUBT, first_estimate=points)


def test_a_longer_proof_starts_higher_whatever_its_pattern():
    for size in range(2, 6):
        shorter, longer = ([ratings.first_estimate(k, n) for k in KINDS] for n in (size, size + 1))
        assert max(shorter) < min(longer)


def test_ratings_find_the_true_order_and_success_settles_near_the_target():
    rng = Random(1)
    puzzles = [new_puzzle(rng.randrange(900, 2100, 50), pk) for pk in range(400)]
    hardness = [rng.gauss(puzzle.mu, 200) for puzzle in puzzles]
    players = [(ratings.newcomer(), rng.gauss(1600, 250), list(puzzles)) for _ in range(40)]
    results = []
    for _ in range(60):
        for rating, skill, unmet in players:
            target = ratings.suitable_points(rating) + rng.uniform(-1, 1) * VARIETY_POINTS
            distances = [abs(puzzle.mu - target) for puzzle in unmet]
            puzzle = unmet.pop(distances.index(min(distances)))
            solved = rng.random() < 1 / (1 + math.exp((hardness[puzzle.pk] - skill) / 170))
            ratings.rate(rating, puzzle, solved=solved)
            results.append(solved)

    assert abs(mean(results[len(results) // 2 :]) - ratings.TARGET_SUCCESS) < 0.06
    assert correlation([row[0].mu for row in players], [row[1] for row in players]) > 0.93
    learnt = [puzzle.mu - puzzle.first_estimate for puzzle in puzzles]
    errors = [true - puzzle.first_estimate for true, puzzle in zip(hardness, puzzles, strict=True)]
    assert correlation(learnt, errors) > 0.5


def test_no_number_of_wrong_answers_takes_a_puzzle_far_from_its_estimate():
    puzzle = new_puzzle(1100)
    for _ in range(200):
        ratings.rate(ratings.newcomer(), puzzle, solved=False)
    assert puzzle.points == 1100 + ratings.FURTHEST_FROM_ESTIMATE
