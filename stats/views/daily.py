"""Today's Daily, and past ones as practice."""

from datetime import date

from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.models import Player
from accounts.visitors import player_of
from core.refusals import Refusal
from games import days
from games.engine import LEVELS, Level
from games.models import DailyBoard, Game, Outcome
from games.modes.daily import OLDEST_NEW_BOARD
from games.selectors import running_games
from stats import leaderboards
from stats.charts import spread_of
from stats.choices import Choice, day_of, level_of
from stats.circles import groups_of
from stats.display import live_table
from stats.earnings import earns
from stats.months import Month
from stats.streaks import streak_of
from stats.views.common import Context, account_of, options_of, page
from stats.views.leaderboards import reset_context

FIRST_ATTEMPT = (
    "Only your first attempt ranks: win it without hints, by 30 minutes after the day ends. "
    "The clock starts as the field shows, and pauses count."
)


@page
def daily(request: HttpRequest) -> HttpResponse:
    options, player, account = options_of(request), player_of(request), account_of(request)
    asked, today = day_of(options), days.today()
    running = list(running_games(player).filter(mode="daily").select_related("daily"))
    level = LEVELS[level_of(options, running[0].level if running else "easy")]
    # A private window would show anyone today's mines.
    day = days.latest_closed_day() if asked == today and not account else asked
    if day < today - OLDEST_NEW_BOARD and not _stored(day, level):
        raise Refusal("not_found", f"There is no {level.name} Daily for {day}.")
    attempts = _attempts(account, day)
    here = [game for game in running if game.level == level.key and game.daily]
    resumed = next((game for game in here if game.daily and game.daily.date == day), None)
    if day == today:
        resumed = resumed or _most_telling([game for game in attempts if game.level == level.key])
    choice = Choice(leaderboards.daily(asked, level.key))
    context = live_table(choice, account.pk if account else None)
    standings = context["standings"]
    own = next(iter(standings.own.values()), None)
    context |= {
        "day": day,
        "asked": asked,
        "level": level,
        "levels": [
            (one, _most_telling([game for game in attempts if game.level == one.key]))
            for one in LEVELS.values()
        ],
        "config": _config(day, level, resumed),
        "left_running": next(
            (g for g in here if g.attempt and g != resumed and day == today), None
        ),
        "streak": streak_of(account),
        "months": [Month(today.replace(day=1))],
        "spread": None if standings.voided else spread_of(choice.board, own),
        "groups": groups_of(account),
        **reset_context(),
    }
    return render(request, "stats/daily.html", context)


def _stored(day: date, level: Level) -> bool:
    return DailyBoard.objects.filter(date=day, level=level.key).exists()


def _attempts(player: Player | None, day: date) -> list[Game]:
    """Return the player's first attempts and wins at a day's boards, in order."""
    if player is None:
        return []
    games = player.games.filter(
        Q(attempt=1) | Q(status=Outcome.WON), attempt__gt=0, daily__date=day
    )
    return list(games.defer("layout", "packed_log").order_by("attempt"))


def _most_telling(attempts: list[Game]) -> Game | None:
    """Return the first win, or else the first attempt."""
    return min(attempts, key=lambda game: not earns(game), default=None)


def _config(day: date, level: Level, game: Game | None) -> Context:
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
        "start": {"mode": "daily", "level": level.key, "date": day.isoformat()},
        "game": str(game.pk) if game else None,
        "firstClick": False,
        "veil": {"title": title, "text": text, "button": "Start"},
    }
