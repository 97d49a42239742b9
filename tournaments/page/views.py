from collections.abc import Callable

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from core.refusals import Refusal
from stats.view_helpers import account_of, page
from tournaments import entering
from tournaments.live.feeds import ROWS_ON_THE_PAGE
from tournaments.standings import read_standings
from tournaments.view_helpers import tournament_for


@page
def tournament(request: HttpRequest, code: str) -> HttpResponse:
    found = tournament_for(request, code)
    context = {"tournament": found, "standings": read_standings(found, limit=ROWS_ON_THE_PAGE)}
    return render(request, "tournaments/page/tournament.html", context)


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
