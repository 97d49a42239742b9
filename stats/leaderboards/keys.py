"""Which leaderboards there are, and the key under which each one's rows are stored."""

from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

SUM = "sum"
EVERY_BOARD = "leaderboards"
"""The topic for what may touch any board: a rename, a suspension, a change of company."""


class Kind(StrEnum):
    DAILY = "daily"
    TIMES = "times"
    SPEED = "speed"
    EFFICIENCY = "efficiency"
    WIN_STREAKS = "win-streaks"
    MASTERY = "mastery"
    STREAKS = "streaks"
    STARS = "stars"


BEST_WINS = (Kind.TIMES, Kind.SPEED, Kind.EFFICIENCY)
"""These hold a player's best single win of a level, a style and a period."""
RUNS = (Kind.WIN_STREAKS, Kind.MASTERY)
"""These hold a player's best run of games of a level and a style."""


class Period(StrEnum):
    TODAY = "today"
    WEEK = "week"
    MONTH = "month"
    ALL = "all"

    def first_day(self, day: date) -> date | None:
        """Return where the period that holds `day` begins. Weeks begin on Monday."""
        return {
            Period.TODAY: day,
            Period.WEEK: day - timedelta(days=day.weekday()),
            Period.MONTH: day.replace(day=1),
        }.get(self)


@dataclass(frozen=True)
class Leaderboard:
    kind: Kind
    level: str = ""
    style: str = ""
    period: Period | None = None
    day: date | None = None
    no_flags: bool = False

    @property
    def key(self) -> str:
        parts = (self.kind, self.level, self.style, self.period, self.day, self.no_flags and "nf")
        return ".".join(str(part) for part in parts if part)

    @property
    def ranks_single_wins(self) -> bool:
        """Equal wins go to the earlier finish, where equal counts share a rank."""
        return self.kind is Kind.DAILY or self.kind in BEST_WINS


STREAKS = Leaderboard(Kind.STREAKS)
STARS = Leaderboard(Kind.STARS)


def daily(day: date, level: str) -> Leaderboard:
    return Leaderboard(Kind.DAILY, level, day=day)


def best_wins(
    kind: Kind, level: str, style: str, period: Period, day: date, *, no_flags: bool = False
) -> Leaderboard:
    return Leaderboard(kind, level, style, period, period.first_day(day), no_flags)


def times(
    level: str, style: str, period: Period, day: date, *, no_flags: bool = False
) -> Leaderboard:
    return best_wins(Kind.TIMES, level, style, period, day, no_flags=no_flags)


def topic_of(key: str) -> str:
    return f"leaderboard.{key}"
