"""What the Daily's pages need to know of their viewer's own games."""

from datetime import date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.utils import timezone

from accounts.models import Player
from games.models import Game, Outcome, Standing
from games.modes.daily import Daily

RESULT_KEPT_FOR = timedelta(minutes=30)


class DailyGame(NamedTuple):
    id: UUID
    day: date
    level: str
    attempt: int
    status: str
    standing: str
    time_ms: int | None
    """With stops only if it is of the kind that ranks."""

    @property
    def running(self) -> bool:
        return self.status == Outcome.PLAYING

    @property
    def is_win(self) -> bool:
        return self.status == Outcome.WON and self.standing != Standing.DISQUALIFIED


_SELECT = """
SELECT game.id, daily.date, game.level, attempt, status, standing,
    CASE WHEN attempt = 1 AND hints = 0 THEN ranked_ms ELSE time_ms END, started_at
FROM games_game game JOIN games_dailyboard daily ON daily.id = game.daily_id
WHERE player_id = %(player)s"""

# In SQL, since everybody asks at once and the ORM takes six times as long. Each half has an
# index, where an OR would read all of the player's games.
_RUNNING_OR_ATTEMPTED = f"""
{_SELECT} AND mode = '{Daily.key}' AND status = 'playing'
UNION
{_SELECT} AND daily.date = %(day)s AND attempt > 0 AND (attempt = 1 OR status = 'won')
ORDER BY started_at DESC
"""


def daily_games(player: Player | None, day: date) -> list[DailyGame]:
    """Return any day's running games, and this day's first attempts and wins, newest first."""
    if player is None:
        return []
    values = {"player": player.pk, "day": connection.ops.adapt_datefield_value(day)}
    with connection.cursor() as cursor:
        cursor.execute(_RUNNING_OR_ATTEMPTED, values)
        # SQLite gives a UUID as text.
        return [DailyGame(UUID(str(row[0])), *row[1:-1]) for row in cursor.fetchall()]


def most_telling(games: list[DailyGame], day: date, level: str) -> DailyGame | None:
    """Return the first win at a board, or else the first attempt."""
    here = [game for game in games if (game.day, game.level) == (day, level) and game.attempt]
    telling = [game for game in here if game.is_win or game.attempt == 1]
    return min(telling, key=lambda game: (not game.is_win, game.attempt), default=None)


class OpenGame(NamedTuple):
    """The game on a page's table, which keeps that page on its day."""

    id: UUID
    day: date
    level: str
    kept_until: datetime | None
    """None while it runs."""


def open_game(player: Player | None, game_id: UUID) -> OpenGame | None:
    """Return the player's own Daily game, if it is running or has not long ended."""
    if player is None:
        return None
    own = Game.objects.filter(pk=game_id, player=player, mode=Daily.key).select_related("daily")
    game = own.defer("layout", "packed_log", "daily__layout").first()
    if game is None or game.daily is None:
        return None
    if game.ended_at is None:
        return OpenGame(game.pk, game.daily.date, game.level, None)
    left = game.ended_at + RESULT_KEPT_FOR - game.now()
    if left <= timedelta():
        return None
    return OpenGame(game.pk, game.daily.date, game.level, timezone.now() + left)
