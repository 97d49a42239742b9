"""Today's Daily, and past ones as practice."""

from datetime import date, datetime
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.visitors import player_of
from core.refusals import Refusal, uuid_field
from games import days
from games.engine import LEVELS, Level
from games.models import DailyBoard
from games.modes.daily import OLDEST_NEW_BOARD, Daily
from stats.daily.charts import spread_of
from stats.daily.months import Month
from stats.daily.own_games import OpenGame, daily_games, most_telling, open_game
from stats.daily.progress import tab_text
from stats.daily.streaks import streak_of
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
    # Read first: if midnight falls during this request, the page finds itself due at once.
    clock = reset_context()
    asked, today = day_of(options), days.today()
    # A page names the game on its table, and so stays on that game's day through midnight.
    kept = open_game(player, uuid_field(options, "game")) if "game" in options else None
    if kept and "date" in options and kept.day != asked:
        kept = None
    follows_today = asked == today
    if kept:
        day = kept.day
        asked = day if account else asked
    else:
        # A private window would show anyone today's mines.
        day = days.latest_closed_day() if asked == today and not account else asked
    games = daily_games(player, day)
    running = [game for game in games if game.running]
    named = level_of(options, running[0].level if running else "easy")
    level = LEVELS[kept.level if kept else named]
    if day < today - OLDEST_NEW_BOARD and not _stored(day, level):
        raise Refusal("not_found", f"There is no {level.name} Daily for {day}.")
    here = [game for game in running if game.level == level.key]
    resumed = next((game for game in here if game.day == day), None)
    if day == today:
        resumed = resumed or most_telling(games, day, level.key)
    on_table = kept or resumed
    choice = Choice(keys.daily(asked, level.key))
    context = live_table(choice, account.pk if account else None)
    standings = context["standings"]
    own = next(iter(standings.own.values()), None)
    context |= {
        "day": day,
        "asked": asked,
        "level": level,
        "levels": [
            (one, tab_text(one, most_telling(games, day, one.key))) for one in LEVELS.values()
        ],
        "config": _config(day, level, on_table.id if on_table else None),
        "follows_today": follows_today,
        "changes_at": _changes_at(day, kept, clock["now"]),
        "left_running": next(
            (g for g in here if g.attempt and g != resumed and day == today), None
        ),
        "streak": streak_of(account),
        "months": [Month(today.replace(day=1))],
        "spread": None if standings.voided else spread_of(choice.board, own, standings.sizes),
        "groups": list_groups(account.pk) if account else [],
        **clock,
    }
    return render(request, "stats/daily/daily.html", context)


@page
def front_card(request: HttpRequest) -> HttpResponse:
    """The front page's card alone, for an open page to refresh."""
    return render(request, "stats/daily/_front_card.html")


def _changes_at(day: date, kept: OpenGame | None, now: datetime) -> datetime:
    """Return when the page will be out of date, even if nobody does anything."""
    today = days.day_of(now)
    moments = [days.day_ends(today)]
    if day != today:
        moments.append(days.ranking_closes(today - days.ONE_DAY))
        if kept and kept.kept_until:
            moments.append(kept.kept_until)
    return min(moment for moment in moments if moment > now)


def _stored(day: date, level: Level) -> bool:
    return DailyBoard.objects.filter(date=day, level=level.key).exists()


def _config(day: date, level: Level, game_id: UUID | None) -> Context:
    if day == days.today():
        title, text = f"Today’s {level.name} Daily", FIRST_ATTEMPT
        if game_id:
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
        "game": str(game_id) if game_id else None,
        "firstClick": False,
        "veil": {"title": title, "text": text, "button": "Start"},
    }
