"""The result screen, which the table fetches when a game ends."""

from typing import Any
from uuid import UUID

from django.db.models import Min
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Player
from accounts.visitors import player_of
from games import days
from games.models import CUSTOM, DailyBoard, Game, Outcome, Standing
from games.modes import Reward
from games.modes.daily import Daily
from games.views.access import visible_game
from games.visibility import Sight, seat_of
from replays.figures import figures_of
from stats.daily.progress import today_of
from stats.daily.sharing import share_text
from stats.expedition.platforms import SUMMIT
from stats.leaderboards import keys
from stats.leaderboards.filters import Choice
from stats.leaderboards.keys import Period
from stats.leaderboards.queries import place_of
from stats.leaderboards.ranking_rules import why_never_ranked, why_not_ranked
from stats.recording.tally import earns, has_totals

Context = dict[str, Any]

PERIODS = {
    Period.TODAY: "today",
    Period.WEEK: "this week",
    Period.MONTH: "this month",
    Period.ALL: "of all time",
}
PAST_PERIODS = {Period.TODAY: "that day", Period.WEEK: "that week", Period.MONTH: "that month"}


@require_safe
@never_cache
def result(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game, seen = visible_game(request, game_id, needs=Sight.FIELD)
    if game.running:
        raise Http404("This game has no result yet.")
    viewer = player_of(request)
    context: Context = {
        "game": game,
        "heading": _heading(game),
        "figures": figures_of(game) if seen is Sight.EVERYTHING else None,
        "of_ranking_kind": _is_of_ranking_kind(game),
        "in_room": game.rules.in_room,
        "own": seat_of(viewer, game) is not None,
    }
    if game.rules.result_template:
        return render(request, game.rules.result_template, context)
    if viewer and game.player_id == viewer.pk:
        context |= _earned(request, game, viewer)
    return render(request, "stats/result/_result.html", context)


def _heading(game: Game) -> str:
    if game.won:
        return f"Platform {game.platform} cleared" if game.platform else "Field cleared"
    return "Mine hit" if game.status == Outcome.LOST else "Unfinished"


def _is_of_ranking_kind(game: Game) -> bool:
    """A held win may rank yet, and others are not told of a hold."""
    if game.standing == Standing.DISQUALIFIED or why_never_ranked(game):
        return False
    return not (game.daily and game.daily.voided)


def _earned(request: HttpRequest, game: Game, player: Player) -> Context:
    if Reward.STARS in game.rules.rewards:
        number = game.platform or 1
        return {
            "platform": player.platforms.filter(number=number).first(),
            "next_platform": number + 1 if earns(game) and number < SUMMIT else None,
            "on_summit": earns(game) and number == SUMMIT,
        }
    # A room has standings of its own, so only a ruling is news there.
    expects_a_rank = not game.rules.in_room or game.standing != Standing.COUNTED
    unranked = why_not_ranked(game) if game.won and expects_a_rank else None
    context: Context = {"unranked": unranked}
    if game.mode == Daily.key and game.daily and not player.is_guest:
        context |= daily_result(request, game, game.daily, player)
    elif has_totals(game):
        totals = player.totals.filter(mode=game.mode, level=game.level, style=game.style).first()
        record_ms = _custom_record(game) if game.level == CUSTOM else totals and totals.record_ms
        context |= {
            "totals": totals,
            "record_ms": record_ms,
            "is_record": earns(game) and not game.hints and game.time_ms == record_ms,
        }
        if game.won and not unranked:
            context |= _best_place(game, player)
    return context


def daily_result(request: HttpRequest, game: Game, daily: DailyBoard, player: Player) -> Context:
    today, of_today = today_of(player), daily.date == days.today()
    onward = {
        "next_board": today.next_board(after=game.level if of_today else None),
        "of_today": of_today,
        "all_won": of_today and today.all_won,
    }
    if not game.attempt:
        return onward
    board, streak = keys.daily(daily.date, game.level), today.streak
    row, total = place_of(board, player.pk)
    return {
        **onward,
        "board": board,
        "row": row if row and row.game_id == game.pk else None,
        "total": total,
        "streak": streak,
        "share": share_text(request, game, daily, row=row, total=total, streak=streak.current),
    }


def _custom_record(game: Game) -> int | None:
    """Return the player's best clean time on Custom boards of this size."""
    same = ("player_id", "mode", "level", "style", "width", "height", "mines")
    wins = Game.objects.filter(
        **{name: getattr(game, name) for name in same}, status=Outcome.WON, hints=0, practice=False
    ).exclude(standing=Standing.DISQUALIFIED)
    best: int | None = wins.aggregate(best=Min("time_ms"))["best"]
    return best


def _best_place(game: Game, player: Player) -> Context:
    """Find the longest period in which this win is the player's best."""
    held = set(player.placings.filter(game=game).values_list("board", flat=True))
    for period in reversed(Period):
        board = keys.times(game.level, game.style, period, days.day_of(game.started_at))
        if board.key in held:
            row, total = place_of(board, player.pk)
            choice = Choice(board)
            return {
                "row": row,
                "total": total,
                "board_url": choice.url(),
                "period": (PERIODS if choice.is_current else PAST_PERIODS)[period],
            }
    return {}
