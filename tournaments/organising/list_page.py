"""The list of tournaments, with its box for a code."""

import re
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import Player
from core.codes import LONGEST_TYPED
from core.refusals import Refusal
from stats.query_params import one_of
from stats.view_helpers import STATUSES, account_of, options_of, page
from tournaments.models import CODES, Series, Tournament
from tournaments.organising import listing
from tournaments.series.views import series_for
from tournaments.view_helpers import tournament_for

IN_A_SECTION = 10
ON_A_PAGE = 30
SECTIONS = {"running": "Running", "upcoming": "Upcoming", "finished": "Finished"}
# A link to any of a tournament's pages will do.
_LINK = re.compile(r"/tournaments/(?:series/)?([^/?#]+)", re.IGNORECASE)


def _named_by(request: HttpRequest, typed: str) -> Tournament | Series:
    link = len(typed) <= LONGEST_TYPED and _LINK.search(typed)
    code = CODES.read(link[1] if link else typed)
    if Series.objects.filter(code=code).exists():
        return series_for(request, code)[0]
    return tournament_for(request, code)


def _sections(viewer: Player | None, only: str, number: str | None) -> list[dict[str, Any]]:
    known = listing.known_to(viewer)
    found = {
        "running": listing.running(known),
        "upcoming": listing.coming(known),
        "finished": listing.over(listing.worth_listing(known, viewer)),
    }
    sections = []
    for key in [only] if only else SECTIONS:
        paged = Paginator(found[key], ON_A_PAGE).get_page(number) if only else None
        shown = list(found[key][: IN_A_SECTION + 1] if paged is None else paged)
        more = not only and len(shown) > IN_A_SECTION
        items = listing.described(shown[:-1] if more else shown, viewer)
        sections.append(
            {"key": key, "title": SECTIONS[key], "items": items, "more": more, "page": paged}
        )
    return sections


@page
def tournaments(request: HttpRequest) -> HttpResponse:
    options, error, status = options_of(request), "", 200
    if "code" in options:
        try:
            return redirect(_named_by(request, options["code"]))
        except Refusal as refusal:
            if refusal.code == "forbidden" and not request.user.is_authenticated:
                raise
            error, status = refusal.message, STATUSES.get(refusal.code, 400)
    only = one_of(options, "show", SECTIONS)
    context = {
        "sections": _sections(account_of(request), only, options.get("page")),
        "only": only,
        "code": options.get("code", "")[:LONGEST_TYPED],
        "error": error,
    }
    return render(request, "tournaments/organising/list.html", context, status=status)
