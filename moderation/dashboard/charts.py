"""A bar for each day, in percent of the plot, so that its text keeps its size."""

from dataclasses import dataclass
from datetime import date

from moderation.models import DayTotals
from stats.daily.charts import Bar, Tick

WEEK = 7
GAP = 0.7
# A day with one game must not look like a day with none.
LOWEST_BAR = 1.5


@dataclass(frozen=True)
class Chart:
    title: str
    today: int
    comparison: str
    bars: list[Bar]
    bar_width: float
    values: list[Tick]
    dates: list[Tick]


def _short(day: date) -> str:
    return f"{day.day} {day:%b}"


def _top(most: int) -> int:
    """Return the least round, even number that is not below `most`."""
    scale: int = 10 ** (len(str(most)) - 1)
    return next(top for step in (1, 2, 4, 6, 8, 10) if (top := step * scale) >= max(most, 2))


def _compare(counts: list[int | None], *, daily: bool) -> str:
    """Compare whole weeks, so today is left out. Players come back, so theirs is a mean."""
    fortnight = [count for count in counts[-1 - 2 * WEEK : -1] if count is not None]
    if len(fortnight) < 2 * WEEK:
        return "Earlier days are still being counted."
    if not any(fortnight):
        return "None in the 14 days before."
    before, last = (
        round(sum(week) / WEEK, 1) if daily else sum(week)
        for week in (fortnight[:WEEK], fortnight[WEEK:])
    )
    change = (
        "the same as"
        if last == before
        else f"{'up' if last > before else 'down'} from {before:,.10g}"
    )
    return f"{last:,.10g}{' a day' * daily} in the last 7 full days, {change} the week before."


def _chart(title: str, by_day: dict[date, int | None], *, daily: bool = False) -> Chart:
    shown, counts = list(by_day), list(by_day.values())
    top, step = _top(max(count or 0 for count in counts)), 100 / len(shown)
    bars = []
    for place, (day, count) in enumerate(by_day.items()):
        if count:
            height = round(max(LOWEST_BAR, 100 * count / top), 2)
            x, y = round(place * step + GAP / 2, 2), round(100 - height, 2)
            bars.append(Bar(x, y, height, own=day == shown[-1], label=f"{_short(day)}: {count:,}"))
    return Chart(
        title=title,
        today=counts[-1] or 0,
        comparison=_compare(counts, daily=daily),
        bars=bars,
        bar_width=round(step - GAP, 2),
        values=[Tick(0, f"{top:,}"), Tick(50, f"{top // 2:,}"), Tick(100, "0")],
        dates=[Tick(0, _short(shown[0])), Tick(100, "Today")],
    )


def charts_of(rows: dict[date, DayTotals | None]) -> list[Chart]:
    def column(name: str) -> dict[date, int | None]:
        return {day: getattr(row, name, None) for day, row in rows.items()}

    return [
        _chart("Players", column("players"), daily=True),
        _chart("Sign-ups", column("sign_ups")),
        _chart("Games", column("games")),
    ]
