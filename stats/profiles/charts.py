"""A player's trends, in percent of the plot, so that their text keeps its size."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from django.db.models import F, Max, Min, Q

from accounts.models import Player
from games import days
from games.models import Outcome, Standing
from games.modes.classic import Classic
from stats.daily.charts import Tick
from stats.formatting import clock

MOST_WINS = 150


class Dot(NamedTuple):
    x: float
    y: float
    kind: str
    label: str


class Win(NamedTuple):
    value: float
    clean: bool
    day: str


@dataclass(frozen=True)
class Trend:
    title: str
    summary: str
    dots: list[Dot]
    steps: list[tuple[float, float, float, float]]
    values: list[Tick]
    dates: list[Tick]


def trends_of(player: Player, level: str, style: str) -> list[Trend]:
    """Chart the time and the 3BV/s of the latest wins, each with the steps of its record."""
    wins = player.games.filter(
        mode=Classic.key, level=level, style=style, status=Outcome.WON, practice=False
    ).exclude(standing=Standing.DISQUALIFIED)
    columns = ("started_at", "time_ms", "three_bv", "hints")
    latest = list(wins.order_by("-started_at").values_list(*columns)[:MOST_WINS])[::-1]
    if not latest:
        return []
    earlier = wins.filter(started_at__lt=latest[0][0], hints=0).aggregate(
        time=Min("time_ms"),
        speed=Max(F("three_bv") * 1000.0 / F("time_ms"), filter=Q(time_ms__gt=0)),
    )
    times, speeds = [], []
    for started_at, time_ms, three_bv, hints in latest:
        day = days.day_of(started_at)
        label = f"{day.day} {day:%b %Y}"
        times.append(Win(time_ms or 0, not hints, label))
        if time_ms:
            speeds.append(Win(three_bv * 1000 / time_ms, not hints, label))
    trends = [_trend("Time", times, earlier["time"], min, _short_clock, _TIME_STEPS)]
    if speeds:
        trends.append(_trend("3BV/s", speeds, earlier["speed"], max, "{:.2f}".format, _RATE_STEPS))
    return trends


_TIME_STEPS = [1000 * s for s in (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600)]
_RATE_STEPS = [0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10]


def _short_clock(ms: float) -> str:
    return clock(round(ms), digits=2 if ms % 1000 else 0)


def _trend(
    title: str,
    wins: list[Win],
    record: float | None,
    better: Callable[[float, float], float],
    write: Callable[[float], str],
    steps: Sequence[float],
) -> Trend:
    values = sorted(win.value for win in wins)
    if better is min:
        # One game left running over lunch must not flatten the rest, so it sits on the top edge.
        values = [min(value, 3 * values[len(values) // 2]) for value in values]
    marks = _marks([*values, values[0] if record is None else record], steps)

    def height(value: float) -> float:
        return round(max(0, 100 - 100 * (value - marks[0]) / (marks[-1] - marks[0])), 2)

    dots = []
    corners = [] if record is None else [(0.0, height(record))]
    for place, win in enumerate(wins):
        x, kind = round(100 * (place + 0.5) / len(wins), 2), "win" if win.clean else "hinted"
        if win.clean and (record is None or better(record, win.value) != record):
            record, kind = win.value, "record"
            corners += [(x, y) for _, y in corners[-1:]] + [(x, height(record))]
        dots.append(Dot(x, height(win.value), kind, f"{write(win.value)}, {win.day}"))
    corners += [(100, y) for _, y in corners[-1:]]
    best = "" if record is None else f" The best clean one is {write(record)}."
    return Trend(
        title=title,
        summary=f"{title} of {len(wins)} wins, from {wins[0].day} to {wins[-1].day}.{best}",
        dots=dots,
        steps=[(*start, *end) for start, end in pairwise(corners)],
        values=[Tick(height(mark), write(mark)) for mark in marks],
        dates=[Tick(0, wins[0].day), Tick(100, wins[-1].day)],
    )


def _marks(values: list[float], steps: Sequence[float]) -> list[float]:
    """Return two to six round values that take in all of `values`."""
    low, high = min(values), max(values)
    step = next((step for step in steps if high - low <= 4 * step), (high - low) / 4)
    first = math.floor(low / step)
    return [step * n for n in range(first, max(first + 1, math.ceil(high / step)) + 1)]
