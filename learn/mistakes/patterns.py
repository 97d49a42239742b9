"""How often a player sees and misses each pattern, which way that is going, and what to study."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from math import sqrt
from typing import NamedTuple

from games.engine import Technique
from games.lesson_links import LESSON_SLUGS, lesson_url
from learn.models import ExaminedGame

LEAST_GAMES = 10
LEAST_SEEN = 10
"""In each half of the games, for a trend."""
CLEAR_CHANGE = 2
"""In standard errors. Chance alone gives that about one time in twenty."""
BARS = 5

# A rate is taken as if the pattern had also been found this often, so that one miss is not 100%.
BENEFIT_OF_THE_DOUBT = 5
LEAST_RATE_FOR_A_LESSON = 0.02


class Trend(StrEnum):
    UNKNOWN = "Too early"
    BETTER = "Better"
    STEADY = "Steady"
    WORSE = "Worse"


class Count(NamedTuple):
    seen: int
    missed: int

    @property
    def rate(self) -> float:
        return self.missed / self.seen if self.seen else 0

    @property
    def percent(self) -> str:
        return f"{self.rate:.1%}" if 0 < self.rate < 0.1 else f"{self.rate:.0%}"


@dataclass(frozen=True)
class Record:
    """A pattern's counts, or all patterns' together."""

    technique: Technique | None
    total: Count
    earlier: Count
    later: Count
    trend: Trend

    @property
    def lesson_url(self) -> str:
        return lesson_url(self.technique) if self.technique else ""


class Bar(NamedTuple):
    """Its place and size are in hundredths of the picture."""

    x: int
    y: int
    height: int
    rate: str


def _count(games: Sequence[ExaminedGame], technique: Technique | None = None) -> Count:
    kinds = [technique] if technique else list(Technique)
    return Count(
        sum(game.seen.get(kind, 0) for game in games for kind in kinds),
        sum(game.missed.get(kind, 0) for game in games for kind in kinds),
    )


def record_of(games: Sequence[ExaminedGame], technique: Technique | None = None) -> Record:
    """Compare the later half of the games with the earlier. They must be the oldest first."""
    half = len(games) // 2
    earlier, later = _count(games[:half], technique), _count(games[half:], technique)
    total = Count(earlier.seen + later.seen, earlier.missed + later.missed)
    trend = Trend.UNKNOWN
    if len(games) >= LEAST_GAMES and min(earlier.seen, later.seen) >= LEAST_SEEN:
        error = sqrt(total.rate * (1 - total.rate) * (1 / earlier.seen + 1 / later.seen))
        change = later.rate - earlier.rate
        if abs(change) <= CLEAR_CHANGE * error:
            trend = Trend.STEADY
        else:
            trend = Trend.BETTER if change < 0 else Trend.WORSE
    return Record(technique, total, earlier, later, trend)


def bars_of(games: Sequence[ExaminedGame]) -> list[Bar]:
    """Draw the share missed in each of a few equal runs of the games."""
    edges = (len(games) * bar // BARS for bar in range(BARS + 1))
    counts = [_count(games[start:stop]) for start, stop in pairwise(edges)]
    highest = max(count.rate for count in counts) or 1
    heights = [max(1, round(100 * count.rate / highest)) for count in counts]
    return [
        Bar((100 * place + 50) // BARS, 100 - height, height, count.percent)
        for place, (count, height) in enumerate(zip(counts, heights, strict=True))
    ]


def weakest(records: Sequence[Record], finished: Collection[str]) -> Record | None:
    """Choose the pattern that is missed most readily. One whose lesson is finished counts half."""

    def need(record: Record) -> float:
        rate = record.total.missed / (record.total.seen + BENEFIT_OF_THE_DOUBT)
        return rate / 2 if record.technique and LESSON_SLUGS[record.technique] in finished else rate

    return max((r for r in records if need(r) >= LEAST_RATE_FOR_A_LESSON), key=need, default=None)
