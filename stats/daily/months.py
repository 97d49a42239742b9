"""Months, for calendars, the archive and groups' standings."""

from calendar import Calendar
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

from games import days
from stats.query_params import FIRST_DAY


@dataclass(frozen=True)
class Month:
    first: date

    @property
    def key(self) -> str:
        return f"{self.first:%Y-%m}"

    @property
    def previous(self) -> "Month | None":
        first = (self.first - days.ONE_DAY).replace(day=1)
        return Month(first) if first >= FIRST_DAY else None

    @property
    def next(self) -> "Month | None":
        first = (self.first + timedelta(days=31)).replace(day=1)
        return Month(first) if first <= days.today() else None

    @cached_property
    def weeks(self) -> list[tuple[date | None, ...]]:
        weeks = Calendar().monthdatescalendar(self.first.year, self.first.month)
        month = self.first.month
        return [tuple(day if day.month == month else None for day in week) for week in weeks]

    @property
    def days_so_far(self) -> list[date]:
        return [day for week in self.weeks for day in week if day and day <= days.today()]
