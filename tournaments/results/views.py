"""The full results, as a page and as a file."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import content_disposition_header

from core.addresses import client_address
from core.ratelimits import allow
from stats.query_params import page_of
from stats.view_helpers import account_of, options_of, page
from tournaments.access import takes_part
from tournaments.models import Tournament
from tournaments.results.paging import page_with, read_page
from tournaments.results.spreadsheet import file_name, results_csv
from tournaments.results.table import line_of
from tournaments.view_helpers import limit_pages, tournament_for

FILES_A_MINUTE = 60
# A file costs time by its entrants and their games.
LARGE_FILE = 10_000
LARGE_FILES_A_MINUTE = 5
OWN_PAGE = "mine"


def _allowed(request: HttpRequest, name: str, limit: int) -> bool:
    return allow(name, request.user.pk or client_address(request), limit=limit, seconds=60)


def _page_url(tournament: Tournament, number: int, fragment: str | None = None) -> str:
    query = {"page": number} if number > 1 else None
    return reverse("tournaments:results", args=[tournament.code], query=query, fragment=fragment)


@page
def results(request: HttpRequest, code: str) -> HttpResponse:
    found, viewer, options = tournament_for(request, code), account_of(request), options_of(request)
    limit_pages(request)
    # Looked up at the click, since a row moves while the tournament runs.
    if options.get("page", "").lower() == OWN_PAGE:
        own_page = page_with(found, viewer)
        return redirect(_page_url(found, own_page or 1, "me" if own_page else None))
    shown = read_page(found, page_of(options), viewer)
    number, last = shown.number, shown.pages
    if number > last:
        return redirect(_page_url(found, last))
    # Only those who take part may report a game that they cannot see.
    may_report = any(row.private for row in shown.rows) and takes_part(viewer, found)
    context = {
        "tournament": found,
        "state": found.state,
        "shown": shown,
        "lines": [line_of(found, row, viewer, may_report=may_report) for row in shown.rows],
        "previous_url": number > 1 and _page_url(found, number - 1),
        "next_url": number < last and _page_url(found, number + 1),
    }
    return render(request, "tournaments/results/results.html", context)


def _may_download(request: HttpRequest, tournament: Tournament) -> bool:
    if not _allowed(request, "tournament-csv", FILES_A_MINUTE):
        return False
    is_large = tournament.entrants.count() * (tournament.most_wins + 5) > LARGE_FILE
    return not is_large or _allowed(request, "large-tournament-csv", LARGE_FILES_A_MINUTE)


@page
def csv(request: HttpRequest, code: str) -> HttpResponse:
    found = tournament_for(request, code)
    if not _may_download(request, found):
        return render(request, "429.html", status=429)
    headers = {"Content-Disposition": str(content_disposition_header(True, file_name(found)))}
    return HttpResponse(results_csv(found), content_type="text/csv; charset=utf-8", headers=headers)
