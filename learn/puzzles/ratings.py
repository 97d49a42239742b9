"""Ratings of players and puzzles. An answer is a match, which a right one wins for the player."""

import math

from openskill.models import BradleyTerryFull

from accounts.models import Player
from games.engine import Technique
from learn.models.puzzles import PuzzleRating, Rated, StockPuzzle

FIRST_POINTS = 1500
PLAYER_DOUBT = 300
PUZZLE_DOUBT = 200
TARGET_SUCCESS = 0.7
# Bounds what any number of throwaway players can do to a puzzle.
FURTHEST_FROM_ESTIMATE = 600

_TWO_NUMBERS = 1100
_EACH_FURTHER_NUMBER = 250
# Among proofs of one size, a shape that is known by heart is the easiest to see.
_HARDER_TO_SEE = {
    Technique.ONE_TWO: 100,
    Technique.PAIR: 200,
    Technique.ONE_TWO_TWO_ONE: 50,
    Technique.MINE_COUNT: 100,
    Technique.CHAIN: 200,
}

# `tau` keeps some doubt for good, so that a rating follows a player who improves.
_model = BradleyTerryFull(mu=FIRST_POINTS, sigma=PLAYER_DOUBT, beta=120, tau=6)


def rating_of(player: Player | None) -> PuzzleRating | None:
    """Return `points`, `provisional`, `answered` and `solved`, or None before a rated answer."""
    return PuzzleRating.objects.filter(player=player).first() if player else None


def newcomer(player: Player | None = None) -> PuzzleRating:
    """Return the rating that everyone starts from, unsaved."""
    return PuzzleRating(player=player, mu=FIRST_POINTS, sigma=PLAYER_DOUBT)


def first_estimate(technique: Technique, size: int) -> int:
    """`size` counts the numbers in the simplest proof."""
    further = _EACH_FURTHER_NUMBER * (size - 2)
    return _TWO_NUMBERS + further + _HARDER_TO_SEE.get(technique, 0)


def suitable_points(rating: PuzzleRating) -> float:
    """Return the rating of a puzzle that the player solves with the chance that we aim at."""
    spread = math.hypot(rating.sigma, PUZZLE_DOUBT / 2, _model.beta, _model.beta)
    return rating.mu - spread * math.log(TARGET_SUCCESS / (1 - TARGET_SUCCESS))


def rate(rating: PuzzleRating, puzzle: StockPuzzle, *, solved: bool) -> None:
    """Move both ratings by one answer, unsaved."""
    sides: list[Rated] = [rating, puzzle]
    teams = [[_model.rating(mu=side.mu, sigma=side.sigma)] for side in sides]
    rated = _model.rate(teams, ranks=[1, 2] if solved else [2, 1])
    for side, (new,) in zip(sides, rated, strict=True):
        side.mu, side.sigma = new.mu, min(new.sigma, PLAYER_DOUBT)
        side.answered += 1
        side.solved += solved
    least = puzzle.first_estimate - FURTHEST_FROM_ESTIMATE
    puzzle.mu = min(max(puzzle.mu, least), puzzle.first_estimate + FURTHEST_FROM_ESTIMATE)


def combine(rating: PuzzleRating, other: PuzzleRating) -> None:
    """Take in another rating of the same person, unsaved. Each weighs as much as its answers."""
    answered = rating.answered + other.answered
    rating.mu += (other.mu - rating.mu) * other.answered / answered
    rating.sigma = min(rating.sigma, other.sigma)
    rating.answered = answered
    rating.solved += other.solved
