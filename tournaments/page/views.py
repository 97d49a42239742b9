from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from stats.view_helpers import page
from tournaments.live.feeds import ROWS_ON_THE_PAGE
from tournaments.standings import read_standings
from tournaments.view_helpers import tournament_for


@page
def tournament(request: HttpRequest, code: str) -> HttpResponse:
    found = tournament_for(request, code)
    context = {"tournament": found, "standings": read_standings(found, limit=ROWS_ON_THE_PAGE)}
    return render(request, "tournaments/page/tournament.html", context)
