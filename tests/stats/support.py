"""Daily and Expedition games for tests, stored through the real services."""

from datetime import timedelta

from django.utils import timezone

from games import days
from games.engine.packing import pack_board
from games.models import DailyBoard
from stats.leaderboards import keys
from stats.leaderboards.keys import Period
from stats.leaderboards.queries import read_page
from tests.games.support import SMALL, level_board, start


def ago(days_ago):
    return days.today() - timedelta(days=days_ago)


def stored_daily(day=None, level="easy"):
    layout = pack_board(level_board(level))
    return DailyBoard.objects.get_or_create(
        date=day or days.today(), level=level, defaults={"layout": layout}
    )[0]


def start_daily(player, day=None, *, level="easy", started_at=None):
    """Start an attempt now, or at noon on an earlier day."""
    daily = stored_daily(day, level)
    noon = days.day_starts(daily.date) + timedelta(hours=12)
    return start(
        player,
        level=level,
        mode="daily",
        slot=f"daily:{level}",
        style="no-guess",
        board=daily.board,
        daily=daily,
        started_at=started_at or (timezone.now() if daily.date == days.today() else noon),
    )


def start_platform(player, number, **deal):
    return start(
        player,
        SMALL,
        mode="expedition",
        slot="expedition",
        style="no-guess",
        platform=number,
        **deal,
    )


def todays_daily(level="easy"):
    return keys.daily(days.today(), level)


def best_times(level="easy", period=Period.ALL, style="classic"):
    return keys.times(level, style, period, days.today())


def table(board, **options):
    """A page of a leaderboard, as (rank, name, value or outcome)."""
    rows = read_page(board, **options).rows
    return [(row.rank, row.name, row.outcome or row.value) for row in rows]
