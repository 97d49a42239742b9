"""Today's Daily, and past ones as practice."""

from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.visitors import player_of
from core.refusals import Refusal
from games import days
from games.engine import LEVELS, Level
from games.models import DailyBoard
from games.modes.daily import OLDEST_NEW_BOARD, Daily
from stats.daily.charts import spread_of
from stats.daily.months import Month
from stats.daily.own_games import DailyGame, daily_games, most_telling
from stats.daily.streaks import streak_of
from stats.formatting import clock
from stats.groups.services import list_groups
from stats.leaderboards import keys
from stats.leaderboards.filters import Choice
from stats.leaderboards.tables import live_table
from stats.leaderboards.views import reset_context
from stats.query_params import day_of, level_of
from stats.view_helpers import Context, account_of, options_of, page

FIRST_ATTEMPT = (
    "Only your first attempt ranks: win it without hints, by 30 minutes after the day ends. "
    "The clock starts as the field shows, and pauses count."
)


@page
def daily(request: HttpRequest) -> HttpResponse:
    options, player, account = options_of(request), player_of(request), account_of(request)
    asked, today = day_of(options), days.today()
    # A private window would show anyone today's mines.
    day = days.latest_closed_day() if asked == today and not account else asked
    games = daily_games(player, day)
    running = [game for game in games if game.running]
    level = LEVELS[level_of(options, running[0].level if running else "easy")]
    if day < today - OLDEST_NEW_BOARD and not _stored(day, level):
        raise Refusal("not_found", f"There is no {level.name} Daily for {day}.")
    here = [game for game in running if game.level == level.key]
    resumed = next((game for game in here if game.day == day), None)
    if day == today:
        resumed = resumed or most_telling(games, day, level.key)
    choice = Choice(keys.daily(asked, level.key))
    context = live_table(choice, account.pk if account else None)
    standings = context["standings"]
    own = next(iter(standings.own.values()), None)
    context |= {
        "day": day,
        "asked": asked,
        "level": level,
        "levels": [
            (one, _progress(one, most_telling(games, day, one.key))) for one in LEVELS.values()
        ],
        "config": _config(day, level, resumed),
        "left_running": next(
            (g for g in here if g.attempt and g != resumed and day == today), None
        ),
        "streak": streak_of(account),
        "months": [Month(today.replace(day=1))],
        "spread": None if standings.voided else spread_of(choice.board, own, standings.sizes),
        "groups": list_groups(account.pk) if account else [],
        **reset_context(),
    }
    return render(request, "stats/daily/daily.html", context)


def _progress(level: Level, game: DailyGame | None) -> str:
    """Return the small print on a level's tab."""
    if game is None:
        return level.alias
    if game.is_win:
        return f"✓ {clock(game.ranked_ms or 0, digits=1)}"
    return "Playing" if game.running else "Not won yet"


def _stored(day: date, level: Level) -> bool:
    return DailyBoard.objects.filter(date=day, level=level.key).exists()


def _config(day: date, level: Level, game: DailyGame | None) -> Context:
    if day == days.today():
        title, text = f"Today’s {level.name} Daily", FIRST_ATTEMPT
        if game:
            text = "Another attempt does not rank, but any win keeps your streak."
    else:
        title = f"{level.name} Daily of {day.day} {day:%B}"
        text = "A past board is practice: it changes no rank, record or streak."
        if timezone.now() < days.ranking_closes(day):
            text += " It opens to everybody when its ranking closes, 30 minutes after its day."
    return {
        "width": level.width,
        "height": level.height,
        "mines": level.mines,
        "start": {"mode": Daily.key, "level": level.key, "date": day.isoformat()},
        "game": str(game.id) if game else None,
        "firstClick": False,
        "veil": {"title": title, "text": text, "button": "Start"},
    }
