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
    STREAKS = "streaks"
    STARS = "stars"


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

    @property
    def key(self) -> str:
        parts = (self.kind, self.level, self.style, self.period, self.day)
        return ".".join(str(part) for part in parts if part)

    @property
    def is_timed(self) -> bool:
        """Equal times go to the earlier finish; equal counts share a rank."""
        return self.kind in (Kind.DAILY, Kind.TIMES)


STREAKS = Leaderboard(Kind.STREAKS)
STARS = Leaderboard(Kind.STARS)


def daily(day: date, level: str) -> Leaderboard:
    return Leaderboard(Kind.DAILY, level, day=day)


def times(level: str, style: str, period: Period, day: date) -> Leaderboard:
    return Leaderboard(Kind.TIMES, level, style, period, period.first_day(day))


def topic_of(key: str) -> str:
    return f"leaderboard.{key}"
