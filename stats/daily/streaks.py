"""The daily streak."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.db.models import QuerySet

from accounts.models import Player
from core.private_apis.django_queries import compiled_once
from games import days
from stats.models import StreakDay


class Run(NamedTuple):
    first: date
    last: date

    @property
    def length(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def alive(self) -> bool:
        """A streak lasts until a whole day has gone by without a win."""
        return self.last >= days.today() - days.ONE_DAY


def runs_of(won: Iterable[date]) -> list[Run]:
    runs: list[Run] = []
    for day in sorted(won):
        joins = runs and runs[-1].last + days.ONE_DAY == day
        runs.append(Run(runs.pop().first if joins else day, day))
    return runs


@dataclass(frozen=True)
class Streak:
    days: frozenset[date]
    current: int
    best: int

    @property
    def kept_today(self) -> bool:
        return days.today() in self.days


@compiled_once
def _days_won(player_id: int) -> QuerySet[StreakDay, date]:
    return StreakDay.objects.filter(player=player_id).values_list("day", flat=True)


def streak_of(player: Player | None) -> Streak:
    return streak_from(_days_won(player.pk) if player else ())


def streak_from(days_won: Iterable[date]) -> Streak:
    won = frozenset(days_won)
    runs = runs_of(won)
    return Streak(
        days=won,
        current=runs[-1].length if runs and runs[-1].alive else 0,
        best=max((run.length for run in runs), default=0),
    )
