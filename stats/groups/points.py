"""A group's monthly standing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db.models import QuerySet

from accounts.models import Player
from stats.daily.months import Month
from stats.leaderboards import keys
from stats.leaderboards.queries import ORDER
from stats.models import UNRANKED, Placing

POINTS = (10, 8, 6, 5, 4, 3, 2, 1)
"""For each place among the members. Any later ranked finish earns the last."""
BEST_DAYS = 20


@dataclass(frozen=True)
class MonthLine:
    rank: int | None
    player: Player
    points: int
    days: int
    firsts: int

    @property
    def played(self) -> int:
        return self.days


def scoring_placings(
    players: Iterable[Any], days: Iterable[date], levels: Collection[str]
) -> QuerySet[Placing]:
    boards = [keys.daily(day, level).key for day in days for level in levels]
    return Placing.objects.filter(
        player__in=players, board__in=boards, score__lt=UNRANKED, game__daily__voided=False
    )


def monthly_standing(
    members: Sequence[Player], month: Month, levels: Collection[str]
) -> list[MonthLine]:
    """Add up each member's best days. A day's points are those of all its `levels` together."""
    day_of = {keys.daily(d, level).key: d for d in month.days_so_far for level in levels}
    placings = scoring_placings(members, month.days_so_far, levels)
    ahead: Counter[str] = Counter()
    firsts: Counter[int] = Counter()
    by_day: dict[int, Counter[date]] = defaultdict(Counter)
    for board, player_id in placings.order_by(*ORDER).values_list("board", "player"):
        by_day[player_id][day_of[board]] += POINTS[min(ahead[board], len(POINTS) - 1)]
        firsts[player_id] += not ahead[board]
        ahead[board] += 1
    listed = [member for member in members if member.user and not member.user.suspended_until]
    points = {
        member.pk: sum(earned for _, earned in by_day[member.pk].most_common(BEST_DAYS))
        for member in listed
    }
    descending = sorted(points.values(), reverse=True)
    return [
        MonthLine(
            rank=descending.index(points[member.pk]) + 1 if points[member.pk] else None,
            player=member,
            points=points[member.pk],
            days=len(by_day[member.pk]),
            firsts=firsts[member.pk],
        )
        for member in sorted(listed, key=lambda member: (-points[member.pk], member.name))
    ]
