"""Daily and Expedition games for tests, stored through the real services."""

from datetime import timedelta
from importlib import import_module

from django.apps import apps
from django.db import connection
from django.utils import timezone

from games import days
from games.engine import Board
from games.engine.log import Entry, Kind
from games.engine.packing import pack_board
from games.models import DailyBoard
from stats.leaderboards import keys
from stats.leaderboards.filters import Choice
from stats.leaderboards.keys import Period
from stats.leaderboards.queries import read_page
from stats.models import Totals
from tests.games.support import SMALL, end, level_board, start, winning_cells

# An Easy board. Opened at its centre, two clicks are left.
LUCKY = Board.from_text("\n".join([".*******.", "***......", *["." * 9] * 7]))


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


def win_with_beacons(game, *, ms=30_000, beacons=1):
    """Each beacon is one more click."""
    marks = [Entry(Kind.BEACON, *mine) for mine in sorted(game.board.mines)[:beacons]]
    return end(game, [*marks, *(Entry(Kind.OPEN, *cell, ms) for cell in winning_cells(game))])


def todays_daily(level="easy"):
    return keys.daily(days.today(), level)


def best_times(level="easy", period=Period.ALL, style="classic"):
    return keys.times(level, style, period, days.today())


def upgrade_again():
    """Forget what the first release did not store, and have the migration work it out."""
    migration = import_module("stats.migrations.0003_rank_past_games")
    migration.drop_new_boards(apps, None)
    Totals.objects.update(ranked_streak=0, ranked_results="")
    migration.rank_past_games(apps, connection.schema_editor())


def board_of(kind, **options):
    return Choice.read(kind, options).board


def table(board, **options):
    """A page of a leaderboard, as (rank, name, rate, value or outcome)."""
    rows = read_page(board, **options).rows
    return [(row.rank, row.name, row.outcome or row.rate or row.value) for row in rows]
