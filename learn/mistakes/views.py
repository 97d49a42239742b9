"""My mistakes. Every query starts from the visitor's own player, so nobody can open another's."""

from contextlib import suppress
from uuid import UUID

from django.core.paginator import Paginator
from django.db.models import BooleanField, Case, Count, ExpressionWrapper, Min, Q, When
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts.models import Player
from accounts.visitors import player_of, visitor_of
from core.addresses import client_address
from core.broadcast import Message
from core.ratelimits import allow
from core.refusals import Refusal, uuid_field
from games.admission import admit_player
from games.models import Game
from learn import solving
from learn.mistakes import schedule, wording
from learn.mistakes.examining import Run, examine_some
from learn.mistakes.sources import MOST_CELLS, is_too_large, own_game
from learn.models import Mistake
from stats.view_helpers import Context, page

ON_A_PAGE = 10
RUNS_A_MINUTE = 60

# When a page that is left open asks again.
SECONDS_WHEN_POSTPONED = 10
SECONDS_WHEN_SECRET = 300


def _asked_game(request: HttpRequest, player: Player | None) -> Game | None:
    """A review's page names its game, which is then examined first and listed alone."""
    with suppress(Refusal):
        return own_game(player, uuid_field(request.GET, "game"))
    return None


@page
def mistakes(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    context: Context = {"player": player, "game": (game := _asked_game(request, player))}
    if player:
        now = timezone.now()
        listed = player.mistakes.select_related("game").defer("packed", "game__packed_log")
        if game:
            # A field's mistakes are kept once, under whichever game on it was examined first.
            listed = listed.filter(game__width=game.width, game__layout=game.layout)
            context |= {
                "query": f"?game={game.pk}",
                "title": game.rules.title(game),
                "most_cells": MOST_CELLS,
                "is_too_large": is_too_large(game),
                "is_examined": player.examined.filter(game=game, retry_at=None).exists(),
            }
        in_order = listed.order_by(
            ExpressionWrapper(Q(due_at__gt=now), BooleanField()).asc(nulls_last=True),
            Case(When(due_at__gt=now, then="due_at")),
            *schedule.DUE_ORDER,
        )
        context |= {
            "now": now,
            "page": Paginator(in_order, ON_A_PAGE).get_page(request.GET.get("page")),
            "totals": player.mistakes.aggregate(
                kept=Count("pk"),
                due=Count("pk", filter=Q(due_at__lte=now)),
                later=Count("pk", filter=Q(due_at__gt=now)),
                learnt=Count("pk", filter=Q(due_at=None)),
                next_at=Min("due_at", filter=Q(due_at__gt=now)),
            ),
        }
    return render(request, "learn/mistakes/mistakes.html", context)


@never_cache
@require_POST
def examine(request: HttpRequest) -> HttpResponse:
    """Examine a few games, and say in how many seconds to ask again, if at all."""
    player = player_of(request)
    if player is None:
        run = Run()
    elif allow("examining", player.key, limit=RUNS_A_MINUTE, seconds=60):
        run = examine_some(player, _asked_game(request, player))
    else:
        run = Run(is_busy=True)
    again = None
    if run.left and not (run.is_busy or run.is_over_limit):
        again = 0
    elif run.is_busy or run.postponed:
        again = SECONDS_WHEN_POSTPONED
    elif run.secret:
        again = SECONDS_WHEN_SECRET
    return JsonResponse({"examined": run.examined, "text": wording.status(run), "again": again})


@page
def next_mistake(request: HttpRequest) -> HttpResponse:
    player = player_of(request)
    return redirect((player and schedule.due_mistakes(player).first()) or "learn:mistakes")


def _own(request: HttpRequest, mistake_id: UUID) -> Mistake | None:
    player = player_of(request)
    return player.mistakes.select_related("game").filter(pk=mistake_id).first() if player else None


@page
def mistake(request: HttpRequest, mistake_id: UUID) -> HttpResponse:
    if (found := _own(request, mistake_id)) is None:
        return render(request, "learn/mistakes/gone.html", status=404)
    showing = schedule.current_showing(found)
    question = solving.question(
        schedule.puzzle_of(found, showing),
        url=reverse("learn:mistake-reply", args=[found.pk, showing]),
        note=wording.before_answering(found),
    )
    context = {
        "mistake": found,
        "question": question,
        "is_turned": showing > 0,
        "is_long": question["width"] > schedule.WIDEST_IN_A_COLUMN,
    }
    return render(request, "learn/mistakes/mistake.html", context)


@solving.replies
def reply(request: HttpRequest, mistake_id: UUID, showing: int) -> Message:
    found = _own(request, mistake_id)
    if found is None or showing > schedule.current_showing(found):
        gone = "This puzzle is not among your mistakes any more, or you have been signed out."
        raise Refusal("not_found", gone)
    puzzle = schedule.puzzle_of(found, showing)
    result = solving.respond(puzzle, solving.read_ask(request, puzzle))
    # Training keeps a guest from being purged.
    player = admit_player(visitor_of(request), client_address(request))
    found = schedule.record(mistake=found, showing=showing, verdict=result.verdict)
    has_next = schedule.due_mistakes(player).exists()
    return {
        **result.message,
        "note": wording.after_answering(found, showing),
        "nextUrl": reverse("learn:next-mistake"),
        "nextLabel": "Next mistake" if has_next else "Back to my mistakes",
    }
