"""The read-only JSON API. docs/api.md describes it."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt

from accounts.visitors import player_of
from core.addresses import client_address
from core.ratelimits import allow
from core.refusals import Refusal
from stats import hooks
from stats.daily.sharing import absolute_url
from stats.leaderboards.filters import Choice
from stats.leaderboards.keys import Kind, Leaderboard
from stats.leaderboards.queries import Row
from stats.leaderboards.tables import read_choice
from stats.profiles.history import Line, read_history
from stats.profiles.summary import summary_of
from stats.profiles.views import check_may_see
from stats.view_helpers import STATUSES, Context, View, account_of, options_of, player_named

REQUESTS_A_MINUTE = 120
UNITS = {
    Kind.SPEED: "speed",
    Kind.EFFICIENCY: "efficiency",
    Kind.WIN_STREAKS: "wins",
    Kind.MASTERY: "wins",
    Kind.STREAKS: "days",
    Kind.STARS: "stars",
}


def endpoint(view: Callable[..., Context]) -> View:
    @csrf_exempt  # Nothing here writes, and a POST should hear that rather than a CSRF page.
    @wraps(view)
    def answered(request: HttpRequest, **parts: Any) -> HttpResponse:
        headers = {"Access-Control-Allow-Origin": "*", "Cache-Control": "private, no-cache"}
        try:
            _admit(request)
            body, status = view(request, **parts), 200
        except Refusal as refusal:
            body = {"error": {"code": refusal.code, "message": refusal.message}}
            status = 405 if refusal.code == "read_only" else STATUSES.get(refusal.code, 400)
            headers |= refusal.details.get("headers", {})
        options = {"ensure_ascii": False}
        return JsonResponse(body, status=status, headers=headers, json_dumps_params=options)

    return answered


def _admit(request: HttpRequest) -> None:
    if request.method not in ("GET", "HEAD"):
        raise Refusal("read_only", "The API only answers GET.", headers={"Allow": "GET, HEAD"})
    caller = request.user.pk or client_address(request)
    if not allow("api", caller, limit=REQUESTS_A_MINUTE, seconds=60):
        message = f"Too many requests: the limit is {REQUESTS_A_MINUTE} a minute."
        raise Refusal("too_fast", message, headers={"Retry-After": "60"})


def _link(request: HttpRequest, options: Context) -> str:
    return f"{absolute_url(request, request.path)}?{urlencode(options)}"


def paging(request: HttpRequest, options: Context, *, page: int, pages: int) -> Context:
    def link_to(number: int) -> str | None:
        return _link(request, options | {"page": number}) if 1 <= number <= pages else None

    return {"page": page, "pages": pages, "previous": link_to(page - 1), "next": link_to(page + 1)}


@endpoint
def leaderboard(request: HttpRequest, kind: str) -> Context:
    choice, viewer = Choice.read(kind, options_of(request)), account_of(request)
    standings = read_choice(choice, viewer.pk if viewer else None)
    board = choice.board
    return {
        "board": board.kind,
        "level": board.level or None,
        "style": board.style or None,
        "period": board.period,
        "date": board.day,
        "nf": board.no_flags,
        "voided": standings.voided,
        "total": standings.total,
        **paging(request, choice.options, page=choice.page, pages=standings.pages),
        "rows": [_row(board, row) for row in standings.rows],
        "own": next((_row(board, row) for row in standings.own.values()), None),
    }


def _row(board: Leaderboard, row: Row) -> Context:
    kind, win = board.kind, row.figures
    shown: Context = {
        "rank": row.rank,
        "player": row.name,
        UNITS.get(kind, "time_ms"): row.value if row.rate is None else row.rate,
        "at": row.achieved_at,
        "game": row.game_url or None,
    }
    if board.ranks_single_wins and not row.parts:
        shown["figures"] = win and win._asdict() | {
            "speed": win.speed,
            "efficiency": win.efficiency,
        }
    if kind is Kind.DAILY:
        shown["outcome"] = row.detail.get("outcome", "won")
    elif kind is Kind.STREAKS:
        shown |= row.run._asdict()
    elif row.parts:
        shown["parts"] = [{"time_ms": ms, "game": url or None} for ms, url in row.parts]
    return shown


@endpoint
def player(request: HttpRequest, name: str) -> Context:
    found = player_named(name)
    check_may_see(player_of(request), found)
    joined = (
        {"joined": found.user.date_joined.date(), "bot": found.user.is_bot} if found.user else {}
    )
    others = {key: section(found) for key, section in hooks.player_sections.items()}
    return {"name": found.name, **joined, **summary_of(found), **others}


@endpoint
def games(request: HttpRequest, name: str) -> Context:
    found, viewer = player_named(name), player_of(request)
    check_may_see(viewer, found)
    history = read_history(found, viewer, options_of(request))
    return {
        "next": history.older and _link(request, history.filters | {"before": history.older}),
        "games": [_line(line) for line in history.lines],
    }


_GAME_FIELDS = (
    *("id", "mode", "level", "style", "width", "height", "mines", "platform", "practice"),
    *("started_at", "time_ms", "ranked_ms", "hints", "no_flags"),
)


def _line(line: Line) -> Context:
    game, figures = line.game, line.figures
    return {
        **{name: getattr(game, name) for name in _GAME_FIELDS},
        "url": game.get_absolute_url(),
        "outcome": game.status,
        "disqualified": game.standing == "disqualified",
        "daily": game.daily and game.daily.date,
        "figures": figures and vars(figures),
    }


@endpoint
def unknown(request: HttpRequest, rest: str) -> Context:
    raise Refusal("not_found", "There is no such address in the API.")
