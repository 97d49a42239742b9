"""The leaderboards, and the archive of Dailies."""

from datetime import date, timedelta
from typing import Any

from django.db.models import CharField, OuterRef, Subquery, Sum, Value
from django.db.models.functions import Cast, Concat
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from games import days
from games.engine import LEVELS
from games.models import DailyBoard, Style
from stats.daily.charts import spread_of
from stats.daily.months import Month
from stats.groups.services import groups_of
from stats.leaderboards.filters import FOLLOWING, Choice
from stats.leaderboards.keys import SUM, Kind, Period
from stats.leaderboards.queries import ORDER
from stats.leaderboards.tables import live_table
from stats.models import UNRANKED, Band, Placing
from stats.query_params import FIRST_DAY, month_of
from stats.view_helpers import Context, Tab, account_of, options_of, page, tabs

KINDS = {
    Kind.DAILY: "Daily",
    Kind.TIMES: "Best times",
    Kind.SPEED: "3BV/s",
    Kind.EFFICIENCY: "Efficiency",
    Kind.WIN_STREAKS: "Win streak",
    Kind.MASTERY: "Mastery",
    Kind.STREAKS: "Daily streak",
    Kind.STARS: "Stars",
}
LEVEL_NAMES = {level.key: level.name for level in LEVELS.values()}
PERIODS = {
    Period.TODAY: "Today",
    Period.WEEK: "Week",
    Period.MONTH: "Month",
    Period.ALL: "All time",
}


@page
def leaderboard(request: HttpRequest, kind: str = Kind.DAILY) -> HttpResponse:
    clock = reset_context()  # First, in case midnight falls during this request.
    choice, viewer = Choice.read(kind, options_of(request)), account_of(request)
    board = choice.board
    context = live_table(choice, viewer.pk if viewer else None)
    filters: dict[str, list[Tab]] = {}
    if board.level:
        levels = LEVEL_NAMES | ({SUM: "Sum"} if board.kind is Kind.TIMES else {})
        filters["Level"] = tabs(levels, board.level, lambda key: choice.url(level=key))
    if board.style:
        styles = dict(Style.choices)
        filters["Style"] = tabs(styles, board.style, lambda key: choice.url(style=key))
    if board.kind is Kind.TIMES:
        wins = {"": "All", "1": "NF"}
        filters["Wins"] = tabs(wins, "1" if board.no_flags else "", lambda key: choice.url(nf=key))
    if board.period:
        filters["Period"] = tabs(PERIODS, board.period, lambda p: choice.url(period=p, date=None))
    if viewer:
        choices = {"": "Everybody", FOLLOWING: "Following"}
        choices |= {str(group.pk): group.name for group in groups_of(viewer)}
        filters["Among"] = tabs(choices, choice.among, lambda key: choice.url(among=key))
    standings = context["standings"]
    if board.kind is Kind.DAILY and not choice.among and not standings.voided:
        own = next(iter(standings.own.values()), None)
        context["spread"] = spread_of(board, own, standings.sizes)
    context |= {
        "kinds": _kinds(choice),
        "filters": filters,
        "level": LEVELS.get(board.level),
        **clock,
        **_neighbours(choice),
    }
    return render(request, "stats/leaderboards/leaderboard.html", context)


def _kinds(choice: Choice) -> list[Tab]:
    return tabs(KINDS, choice.board.kind, choice.url_of_kind)


def reset_context() -> Context:
    now = timezone.now()
    today = days.day_of(now)
    return {"now": now, "today": today, "resets_at": days.day_ends(today)}


def _neighbours(choice: Choice) -> Context:
    """Return the addresses of the day, week or month before and after."""
    day, period = choice.board.day, choice.board.period or Period.TODAY
    if day is None:
        return {}
    span = timedelta(days={Period.WEEK: 7, Period.MONTH: 31}.get(period, 1))
    earlier, later = period.first_day(day - days.ONE_DAY), period.first_day(day + span)
    return {
        "earlier_url": choice.url(date=earlier) if earlier and earlier >= FIRST_DAY else None,
        "later_url": None if choice.is_current else choice.url(date=later),
    }


@page
def archive(request: HttpRequest) -> HttpResponse:
    month = Month(month_of(options_of(request)))
    past = month.days_so_far
    winners = _winners(past[0], past[-1])
    context = {
        "kinds": _kinds(Choice.read(Kind.DAILY, {})),
        "month": month,
        "levels": LEVELS.values(),
        "days": [
            (day, [(level, winners.get((day, level.key))) for level in LEVELS.values()])
            for day in reversed(past)
        ],
    }
    return render(request, "stats/daily/archive.html", context)


def _winners(first: date, last: date) -> dict[tuple[date, str], Any]:
    key = Concat(
        Value(f"{Kind.DAILY}."),
        "level",
        Value("."),
        Cast("date", CharField()),
        output_field=CharField(),
    )
    best = Placing.objects.filter(board=OuterRef("key"), score__lt=UNRANKED).order_by(*ORDER)
    sizes = Band.objects.filter(board=OuterRef("key")).values("board").annotate(all=Sum("size"))
    boards = DailyBoard.objects.filter(date__range=(first, last)).annotate(
        key=key,
        name=Subquery(best.values("player__user__username")[:1]),
        time_ms=Subquery(best.values("score")[:1]),
        players=Subquery(sizes.values("all")),
    )
    found = boards.values("date", "level", "voided", "name", "time_ms", "players")
    return {(board["date"], board["level"]): board for board in found}
