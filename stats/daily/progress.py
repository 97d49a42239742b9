"""How far a player is with a day's three boards, and which one to play next."""

from datetime import date
from enum import StrEnum
from typing import NamedTuple

from django.db import connection
from django.urls import reverse
from django.utils import timezone

from accounts.models import Player
from games import days
from games.engine import LEVELS, Level
from games.models import Outcome, Standing
from stats.daily.own_games import DailyGame
from stats.daily.streaks import Streak, streak_from
from stats.formatting import clock


class Step(StrEnum):
    """In the order in which boards are offered: those that can still rank come first."""

    PLAYING = "Playing"
    NEW = "Not played"
    TRIED = "Not won yet"
    WON = "Won"


class BoardProgress(NamedTuple):
    level: Level
    step: Step

    @property
    def url(self) -> str:
        return reverse("stats:daily", query={"level": self.level.key})

    @property
    def won(self) -> bool:
        return self.step is Step.WON


class Today(NamedTuple):
    streak: Streak
    boards: list[BoardProgress]

    def next_board(self, after: str | None = None) -> BoardProgress | None:
        """Return the best board that is not yet won, looking on from the level `after`."""
        boards = self.boards
        if after:
            here = list(LEVELS).index(after)
            boards = [*boards[here + 1 :], *boards[:here]]
        left = (board for board in boards if not board.won)
        return min(left, key=lambda board: list(Step).index(board.step), default=None)

    @property
    def all_won(self) -> bool:
        return all(board.won for board in self.boards)


# One query in SQL, since the front page asks it at every visit.
_DAYS_WON_AND_ATTEMPTS = """
SELECT day, '', '', '' FROM stats_streakday WHERE player_id = %(player)s
UNION ALL
SELECT daily.date, game.level, status, standing
FROM games_game game JOIN games_dailyboard daily ON daily.id = game.daily_id
WHERE player_id = %(player)s AND daily.date = %(day)s
    AND attempt > 0 AND (attempt = 1 OR status = 'won')
"""


def today_of(player: Player) -> Today:
    values = {"player": player.pk, "day": connection.ops.adapt_datefield_value(days.today())}
    with connection.cursor() as cursor:
        cursor.execute(_DAYS_WON_AND_ATTEMPTS, values)
        rows = cursor.fetchall()
    # Some versions of SQLite forget a column's type in a UNION.
    won = (date.fromisoformat(str(day)) for day, level, *_ in rows if not level)
    boards = [
        BoardProgress(level, _step([row[2:] for row in rows if row[1] == key]))
        for key, level in LEVELS.items()
    ]
    return Today(streak_from(won), boards)


def _step(attempts: list[tuple[str, str]]) -> Step:
    counted = {status for status, standing in attempts if standing != Standing.DISQUALIFIED}
    if Outcome.WON in counted:
        return Step.WON
    if Outcome.PLAYING in counted:
        return Step.PLAYING
    return Step.TRIED if attempts else Step.NEW


def tab_text(level: Level, game: DailyGame | None) -> str:
    """Return the small print on a level's tab."""
    if game is None:
        return level.alias
    if game.is_win:
        return f"✓ {clock(game.time_ms or 0, digits=1)}"
    if game.running:
        return Step.PLAYING if timezone.now() < days.ranking_closes(game.day) else "Unfinished"
    return Step.TRIED if game.day == days.today() else "Not won"
