"""The page, the part of it that holds the viewer's score, and joining and leaving."""

from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from accounts.models import Player
from core.ratelimits import allow
from core.refusals import Refusal
from stats.view_helpers import account_of, options_of, page
from tournaments import entering
from tournaments.access import entrant_of, may_organise
from tournaments.live.feeds import ROWS_ON_THE_PAGE
from tournaments.models import CODES, Entrant, Tournament
from tournaments.page.configs import page_config, table_config
from tournaments.page.progress import Progress, progress_of
from tournaments.standings import read_standings
from tournaments.view_helpers import limit_pages, tournament_for

# Each has the standings sent again to every open page.
ENTRIES_A_MINUTE = 10


def _entry(viewer: Player | None, found: Tournament) -> tuple[Entrant | None, Progress | None]:
    """A removed entrant has no progress to show."""
    if (entrant := entrant_of(viewer, found)) is None or entrant.removed:
        return entrant, None
    entrant.tournament = found
    return entrant, progress_of(entrant)


def _next_in_series(found: Tournament) -> Tournament | None:
    if found.series_id is None or found.is_open:
        return None
    later = Tournament.objects.filter(series=found.series_id, starts_at__gt=found.starts_at)
    still_open = later.filter(cancelled=False, voided=False, ends_at__gt=timezone.now())
    return still_open.order_by("starts_at").first()


def _for_former_member(request: HttpRequest, entrant: Entrant) -> HttpResponse:
    """Their notices and their calendar still lead here. They learn only what a notice tells."""
    limit_pages(request)
    standings = read_standings(entrant.tournament, limit=0, own=[entrant.player_id])
    row = standings.own.get(entrant.player_id)
    context = {
        "tournament": entrant.tournament,
        "removed": entrant.removed,
        "place": row and row.place,
        "placed": standings.placed,
    }
    return render(request, "tournaments/page/former_member.html", context)


@page
def tournament(request: HttpRequest, code: str) -> HttpResponse:
    viewer = account_of(request)
    try:
        found = tournament_for(request, code)
    except Refusal as refusal:
        if refusal.code == "forbidden" and viewer:
            entries = viewer.tournament_entries.filter(tournament__code=CODES.read(code))
            if former := entries.select_related("tournament").first():
                return _for_former_member(request, former)
        raise
    limit_pages(request)
    entrant, progress = _entry(viewer, found)
    standings = read_standings(found, limit=ROWS_ON_THE_PAGE, own=[viewer.pk] if viewer else [])
    table = None
    if progress and found.is_open:
        table = table_config(found, progress, level=options_of(request).get("level", ""))
    organises = may_organise(viewer, found)
    context = {
        "tournament": found,
        "entrant": entrant,
        "progress": progress,
        "standings": standings,
        "table": table,
        "may_organise": organises,
        "next_tournament": _next_in_series(found),
        "page_config": page_config(found, standings, organises=organises),
    }
    return render(request, "tournaments/page/tournament.html", context)


@page
def score(request: HttpRequest, code: str) -> HttpResponse:
    """For a change that no result brought: a ruling, or a game in another tab."""
    found = tournament_for(request, code)
    _, progress = _entry(account_of(request), found)
    context = {"tournament": found, "progress": progress}
    return render(request, "tournaments/page/_score.html", context)


def _change_entry(request: HttpRequest, code: str, change: Callable[..., object]) -> HttpResponse:
    """Go back to the page, which shows the outcome, with the reason for a refusal."""
    back = reverse("tournaments:tournament", args=[code])
    if (player := account_of(request)) is None:
        return redirect_to_login(back)
    try:
        found = tournament_for(request, code)
    except Refusal:
        return redirect(back)
    try:
        if not allow("tournament-entries", player.pk, limit=ENTRIES_A_MINUTE, seconds=60):
            raise Refusal("too_fast", f"You can join or leave {ENTRIES_A_MINUTE} times a minute.")
        change(tournament=found, player=player)
    except Refusal as refusal:
        messages.error(request, refusal.message)
    return redirect(found)


@require_POST
def join(request: HttpRequest, code: str) -> HttpResponse:
    return _change_entry(request, code, entering.join)


@require_POST
def leave(request: HttpRequest, code: str) -> HttpResponse:
    return _change_entry(request, code, entering.leave)
