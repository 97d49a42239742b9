from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from stats.view_helpers import page
from tournaments.view_helpers import tournament_for


@page
def projector(request: HttpRequest, code: str) -> HttpResponse:
    return redirect(tournament_for(request, code))
