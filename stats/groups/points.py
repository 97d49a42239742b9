"""A group's monthly standing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date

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


def monthly_standing(
    members: Sequence[Player], month: Month, levels: Collection[str]
) -> list[MonthLine]:
    """Add up each member's best days. A day's points are those of all its `levels` together."""
    day_of = {keys.daily(d, level).key: d for d in month.days_so_far for level in levels}
    placings = Placing.objects.filter(
        player__in=members, board__in=day_of, score__lt=UNRANKED, game__daily__voided=False
    )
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
