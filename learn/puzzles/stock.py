"""The stock of puzzles, which grows ahead of the players and no further."""

import hashlib
from collections import Counter
from datetime import timedelta

from django.db.models import Count
from django.utils import timezone

from core.offload import pools
from games.engine import Technique
from learn.engine.judging import make_measured
from learn.engine.making import KINDS
from learn.engine.position import Puzzle
from learn.models.puzzles import PuzzleAttempt, StockPuzzle
from learn.puzzles import ratings

# Of each pattern: once somebody has looked, once somebody has answered, and at most.
AFTER_A_LOOK = 2
AFTER_AN_ANSWER = 40
MOST_OF_A_PATTERN = 2_000
# The stock is this many times what the keenest player has met, so that they still have a choice.
TIMES_MET = 2
ACTIVE_FOR = timedelta(minutes=5)
MOST_IN_ONE_RUN = 14
CODE_LENGTH = 12


def add(puzzle: Puzzle, technique: Technique, size: int) -> StockPuzzle:
    """Store a puzzle, unless the stock has its position already."""
    # Of only what the player sees, so a code gives nothing away.
    shown = f"{puzzle.board.mine_count}\n{puzzle.view}"
    code = hashlib.sha256(shown.encode()).hexdigest()[:CODE_LENGTH]
    estimate = ratings.first_estimate(technique, size)
    values = {
        "packed": puzzle.pack(),
        "technique": technique,
        "first_estimate": estimate,
        "mu": estimate,
        "sigma": ratings.PUZZLE_DOUBT,
    }
    return StockPuzzle.objects.get_or_create(code=code, defaults=values)[0]


def counts() -> Counter[str]:
    rows = StockPuzzle.objects.values_list("technique").annotate(Count("pk"))
    return Counter(dict(rows))


def _wanted() -> dict[Technique, int]:
    active = PuzzleAttempt.objects.filter(last_at__gt=timezone.now() - ACTIVE_FOR)
    attempts = PuzzleAttempt.objects.filter(player__in=active.values("player"))
    met = list(attempts.values_list("player", "puzzle__technique").annotate(Count("pk")))
    least = AFTER_AN_ANSWER if met else AFTER_A_LOOK
    wanted: dict[Technique, int] = dict.fromkeys(KINDS, least)
    for _, name, count in met:
        technique = Technique(name)
        wanted[technique] = max(wanted[technique], min(TIMES_MET * count, MOST_OF_A_PATTERN))
    return wanted


def top_up() -> int:
    """Make a few of the puzzles that are most needed. Return how many."""
    have = counts()
    if not have:  # Nobody has asked for one yet.
        return 0
    wanted = _wanted()
    for made in range(MOST_IN_ONE_RUN):
        technique = min(KINDS, key=lambda kind: have[kind] / wanted[kind])
        if have[technique] >= wanted[technique]:
            return made
        # One to a call, so that a review never waits behind a batch.
        _make(technique)
        have[technique] += 1
    return MOST_IN_ONE_RUN


def make_now(techniques: list[Technique]) -> StockPuzzle | None:
    """For a player who is waiting: make the scarcest of these, or None if the stock is full."""
    have = counts()
    technique = min(techniques, key=lambda kind: have[kind])
    return _make(technique) if have[technique] < MOST_OF_A_PATTERN else None


def _make(technique: Technique) -> StockPuzzle:
    return add(*pools.reviews.run_blocking(make_measured, technique))
