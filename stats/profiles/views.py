"""A profile. Without a name it is the visitor's own, so that guests have one."""

from datetime import date

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from accounts.models import Player
from accounts.visitors import player_of
from core.refusals import Refusal
from games import days
from games.engine import LEVELS
from games.models import Style
from games.modes.classic import Classic
from games.modes.daily import Daily
from stats.daily.charts import spread_of
from stats.daily.months import Month
from stats.daily.streaks import streak_of
from stats.expedition.platforms import stair_of, stars_on
from stats.leaderboards import keys
from stats.leaderboards.keys import Kind
from stats.leaderboards.queries import place_of
from stats.leaderboards.views import LEVEL_NAMES
from stats.models import UNRANKED, Totals
from stats.profiles.charts import trends_of
from stats.profiles.history import may_see_profile, read_history
from stats.profiles.summary import totals_of
from stats.query_params import Options, level_of, month_of, one_of
from stats.templatetags.stats import profile_url
from stats.view_helpers import Context, account_of, options_of, page, player_named, tabs

RECENT_GAMES = 8


def check_may_see(viewer: Player | None, player: Player) -> None:
    if not may_see_profile(viewer, player):
        raise Refusal("private", f"{player.name} keeps their profile private.")


def links_of(player: Player) -> Context:
    """A guest's pages have no name in their addresses."""
    if player.is_guest:
        pages = {"home": "own_profile", "history_url": "own_history", "records_url": "own_records"}
        return {key: reverse(f"stats:{route}") for key, route in pages.items()}
    return {
        "home": profile_url(player.name),
        "history_url": reverse("stats:history", args=[player.name]),
        "records_url": reverse("stats:records", args=[player.name]),
    }


@page
def profile(request: HttpRequest, name: str = "") -> HttpResponse:
    viewer, account, options = player_of(request), account_of(request), options_of(request)
    if account and not name:
        return redirect(profile_url(account.name))
    player = player_named(name) if name else viewer
    if player is None:
        return render(request, "stats/profiles/profile.html", {"own": True})
    context: Context = {
        "player": player,
        "own": viewer == player,
        "hidden": not may_see_profile(viewer, player),
        "followed": account and account.follows.filter(followed=player).exists(),
        **links_of(player),
    }
    if not context["hidden"]:
        totals, stair, month = totals_of(player), stair_of(player), Month(month_of(options))
        context |= {
            "level_totals": [row for row in totals if row.mode != Daily.key],
            "daily_totals": [row for row in totals if row.mode == Daily.key],
            "started": sum(row.started for row in totals),
            "won": sum(row.won for row in totals),
            "stair": stair,
            "stars": stars_on(stair),
            "streak": streak_of(player),
            "month": month,
            "months": [one for one in (month.previous, month) if one],
            "today": days.today(),
            "history": read_history(player, viewer, {}, size=RECENT_GAMES),
            **_trends(player, totals, options),
            **_latest_daily(player),
        }
    return render(request, "stats/profiles/profile.html", context)


def _trends(player: Player, totals: list[Totals], options: Options) -> Context:
    charted = [row for row in totals if row.mode == Classic.key and row.level in LEVELS]
    most = max(charted, key=lambda row: row.won, default=Totals(level="easy", style="classic"))
    level, style = level_of(options, most.level), one_of(options, "style", Style.values, most.style)
    return {
        "trends": trends_of(player, level, style),
        "filters": {
            "Level": tabs(LEVEL_NAMES, level, lambda key: f"?level={key}&style={style}"),
            "Style": tabs(dict(Style.choices), style, lambda key: f"?level={level}&style={key}"),
        },
    }


def _latest_daily(player: Player) -> Context:
    ranked = player.placings.filter(board__startswith=f"{Kind.DAILY}.", score__lt=UNRANKED)
    key = ranked.order_by("-achieved_at").values_list("board", flat=True).first()
    if key is None:
        return {}
    _, level, day = key.split(".")
    board = keys.daily(date.fromisoformat(day), level)
    row, _total = place_of(board, player.pk)
    return {"latest": board, "spread": spread_of(board, row)} if row and row.rank else {}
