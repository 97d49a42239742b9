"""A series' page: a club's one link."""

from zoneinfo import ZoneInfo

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import Player
from core.addresses import client_address
from core.refusals import Refusal, choice_field
from stats.groups.points import POINTS
from stats.view_helpers import account_of
from tournaments.access import may_organise
from tournaments.models import CODES, Audience, Repeat, Series, Tournament
from tournaments.organising import listing
from tournaments.series import schedule, services, table
from tournaments.standings import provisional_among
from tournaments.view_helpers import form_page, limit_pages, tournament_for

LINES_ON_A_PAGE = 50
PAST_ON_A_PAGE = 10


def series_for(request: HttpRequest, typed: str) -> tuple[Series, Tournament]:
    """Return a series and its latest tournament, to those who may see one of its tournaments."""
    viewer, address, code = account_of(request), client_address(request), CODES.read(typed)
    series = Series.objects.filter(code=code).first()
    latest = services.latest_of(series) if series else None
    if series is None or latest is None:
        CODES.check_may_try(address)
        raise CODES.missed(code, address)
    entered = viewer and series.tournaments.filter(entrants__player=viewer).order_by("pk").last()
    own = entered or latest
    tournament_for(request, own.code)
    return series, own if _group_has_gone(latest) else latest


def _group_has_gone(tournament: Tournament) -> bool:
    return tournament.audience == Audience.GROUP and tournament.group_id is None


def _stop_or_start(request: HttpRequest, series: Series, viewer: Player | None) -> None:
    if viewer is None:
        raise Refusal("forbidden", "Sign in to stop or start a series.")
    stopped = choice_field(request.POST, "do", ("stop", "start")) == "stop"
    try:
        services.set_stopped(series=series, stopped=stopped, by=viewer)
    except Refusal as refusal:
        if refusal.code == "forbidden":
            raise
        messages.error(request, refusal.message)


@form_page
def series_page(request: HttpRequest, code: str) -> HttpResponse:
    viewer = account_of(request)
    series, latest = series_for(request, code)
    if request.method == "POST":
        _stop_or_start(request, series, viewer)
        return redirect(series)
    limit_pages(request)
    tournaments = series.tournaments.all()
    if _group_has_gone(latest):  # Then each is only for its own entrants.
        tournaments = tournaments.filter(entrants__player=viewer)
    counted = table.counted(tournaments)
    lines = table.running_table(counted)
    page = Paginator(lines, LINES_ON_A_PAGE).get_page(request.GET.get("page"))
    own = [line for line in lines if viewer and line.player_id == viewer.pk and line not in page]
    table.add_players([*page, *own])
    past = Paginator(listing.over(tournaments), PAST_ON_A_PAGE).get_page(request.GET.get("past"))
    day = schedule.day_of(series, latest.starts_at, ZoneInfo(latest.time_zone))
    context = {
        "series": series,
        "latest": latest,
        "weekday": f"{day:%A}" if series.repeat == Repeat.WEEKLY else "",
        "organises": may_organise(viewer, latest),
        "paused": services.is_paused(latest),
        "coming": listing.described(listing.open_ones(tournaments), viewer),
        "past": past,
        "past_items": listing.described(past, viewer),
        "page": page,
        "lines": [line for line in (*page, *own) if line.player],
        "provisional": bool(provisional_among(counted)),
        "viewer_id": viewer and viewer.pk,
        "most_counted": table.COUNTED_TOURNAMENTS,
        "points": POINTS,
    }
    return render(request, "tournaments/series/series.html", context)
