from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from core.addresses import reaches_only_this_machine
from core.qr_codes import qr_code
from stats.daily.sharing import absolute_url
from stats.view_helpers import page
from tournaments.projector.feeds import wall_messages
from tournaments.view_helpers import limit_pages, tournament_for


@page
def projector(request: HttpRequest, code: str) -> HttpResponse:
    tournament = tournament_for(request, code)
    limit_pages(request)
    link = absolute_url(request, tournament.get_absolute_url())
    context = {
        "tournament": tournament,
        "qr_code": qr_code(link),
        "host": urlsplit(link).netloc,
        "local_only": reaches_only_this_machine(link),
        "first_messages": wall_messages(tournament)[0],
    }
    return render(request, "tournaments/projector/projector.html", context)
