"""The spread of a Daily's times, in percent of the plot, so that its text keeps its size."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from stats.formatting import clock
from stats.leaderboards import bands
from stats.leaderboards.keys import Leaderboard
from stats.leaderboards.queries import Row
from stats.models import UNRANKED

BARS = 20


class Tick(NamedTuple):
    at: float
    label: str

    @property
    def anchor(self) -> str:
        """Which part of the label stands at the tick, so that none leaves a horizontal axis."""
        return "start" if self.at < 15 else "end" if self.at > 85 else "middle"


class Bar(NamedTuple):
    x: float
    y: float
    height: float
    own: bool
    label: str


@dataclass(frozen=True)
class Spread:
    bars: list[Bar]
    times: list[Tick]
    marker: Tick | None
    ranked: int
    beaten: float | None
    """The share of the other ranked players whom the marked time is ahead of."""

    bar_width = 100 / BARS - 0.6

    @property
    def summary(self) -> str:
        first, *_, last = self.times
        return f"How {self.ranked} ranked times are spread, from {first.label} to {last.label}"


def spread_of(
    board: Leaderboard, own: Row | None, sizes: bands.Sizes | None = None
) -> Spread | None:
    """Chart a Daily's ranked times on a logarithmic axis, and mark one among them.

    Passing the board's `sizes` saves a query.
    """
    sizes = bands.sizes_of(board.key) if sizes is None else sizes
    sizes = [(max(floor, 1), size) for floor, size in sizes if floor < UNRANKED]
    ranked = sum(size for _, size in sizes)
    if ranked < 2:
        return None
    low, high = sizes[0][0] / 1.1, sizes[-1][0] * 1.1

    def bar_of(floor: int) -> int:
        return min(BARS - 1, max(0, int(BARS * math.log(max(floor, 1) / low, high / low))))

    def time_at(share: float) -> str:
        return clock(round(low * (high / low) ** share), digits=1 if high < 3 * low else 0)

    counts = [0] * BARS
    for floor, size in sizes:
        counts[bar_of(floor)] += size
    marker = beaten = own_bar = None
    if own and own.rank and own.value is not None:
        own_bar = bar_of(bands.floor_of(own.value))
        marker = Tick(100 * (own_bar + 0.5) / BARS, clock(own.value))
        beaten = max(0, ranked - own.rank) / (ranked - 1)
    heights = [round(max(3, 88 * count / max(counts)), 2) for count in counts]
    return Spread(
        bars=[
            Bar(
                x=100 * bar / BARS + 0.3,
                y=round(100 - heights[bar], 2),
                height=heights[bar],
                own=bar == own_bar,
                label=f"{count:,} from {time_at(bar / BARS)} to {time_at((bar + 1) / BARS)}",
            )
            for bar, count in enumerate(counts)
            if count
        ],
        times=[Tick(25 * quarter, time_at(quarter / 4)) for quarter in range(5)],
        marker=marker,
        ranked=ranked,
        beaten=beaten,
    )
