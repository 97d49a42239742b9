"""Today's Daily, from what its leaderboards tell everybody. Nothing here reads a board."""

from typing import NamedTuple

from games import days
from games.engine import LEVELS, Level
from games.models import DailyBoard
from stats.leaderboards import bands, keys
from stats.models import UNRANKED


class Turnout(NamedTuple):
    level: Level
    took_part: int
    won: int
    voided: bool


def todays_turnout() -> list[Turnout]:
    today = days.today()
    voided = set(DailyBoard.objects.filter(date=today, voided=True).values_list("level", flat=True))
    turnouts = []
    for level in LEVELS.values():
        sizes = dict(bands.sizes_of(keys.daily(today, level.key).key))
        took_part = sum(sizes.values())
        won = took_part - sizes.get(UNRANKED, 0)
        turnouts.append(Turnout(level, took_part, won, level.key in voided))
    return turnouts
