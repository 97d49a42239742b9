"""Tournaments in the JSON API. docs/api.md describes it."""

from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.models import Player
from stats.api import endpoint, paging
from stats.query_params import one_of, page_of
from stats.view_helpers import Context, account_of, options_of
from tournaments.models import Audience, Tournament
from tournaments.organising import listing
from tournaments.organising.cancelling import is_open
from tournaments.organising.list_page import SECTIONS
from tournaments.results.paging import pages_for, read_page, span_of
from tournaments.scoring import Part
from tournaments.series import table
from tournaments.series.views import series_for
from tournaments.standings import Row, provisional_among, replay_url
from tournaments.view_helpers import tournament_for

_FIELDS = ("code", "name", "audience", "format", "style", "starts_at", "ends_at", "state")


def _described(found: Tournament) -> Context:
    return {
        **{name: getattr(found, name) for name in _FIELDS},
        "levels": {level.key: count for level, count in found.counts.items()},
        "series": found.series and found.series.code,
        "url": found.get_absolute_url(),
    }


def _row(found: Tournament, row: Row, viewer: Player | None) -> Context:
    def game(part: Part) -> Context:
        return {
            "level": part["level"],
            "board": part["number"],
            "won": part["won"],
            "time_ms": part["time_ms"] if part["won"] else None,
            "cells": part["cells"] if found.has_same_boards else None,
            "game": replay_url(found, row, part, viewer),
        }

    return {
        "place": row.place,
        "player": row.name,
        "wins": row.wins,
        "time_ms": row.time_ms if row.wins else None,
        "cells": row.cells if found.has_same_boards else None,
        "at": row.finished_at,
        "games": [game(part) for part in row.parts],
    }


def _listed(viewer: Player | None, show: str) -> QuerySet[Tournament]:
    known = listing.known_to(viewer)
    if show in ("running", "upcoming"):
        return listing.running(known) if show == "running" else listing.coming(known)
    worth_listing = listing.worth_listing(known, viewer)
    if show == "finished":
        return listing.over(worth_listing)
    everything = known.filter(is_open()) | worth_listing
    return everything.select_related("series").order_by("-starts_at", "-pk")


@endpoint
def tournaments(request: HttpRequest) -> Context:
    viewer, options = account_of(request), options_of(request)
    show, number = one_of(options, "show", SECTIONS), page_of(options)
    listed = _listed(viewer, show)
    total = listed.count()
    return {
        "total": total,
        **paging(request, {"show": show} if show else {}, page=number, pages=pages_for(total)),
        "tournaments": [
            {**_described(item.tournament), "entrants": item.entrants, "entered": item.entered}
            for item in listing.described(listed[span_of(number)], viewer)
        ],
    }


@endpoint
def tournament(request: HttpRequest, code: str) -> Context:
    found, viewer = tournament_for(request, code), account_of(request)
    shown = read_page(found, page_of(options_of(request)), viewer)
    return {
        **_described(found),
        "provisional": shown.provisional,
        "total": shown.entrants,
        **paging(request, {}, page=shown.number, pages=shown.pages),
        "rows": [_row(found, row, viewer) for row in shown.rows],
        "own": shown.own and _row(found, shown.own, viewer),
    }


def _line(line: table.Line) -> Context:
    figures = {name: getattr(line, name) for name in ("points", "played", "firsts")}
    return {"rank": line.rank, "player": line.player and line.player.name, **figures}


@endpoint
def series(request: HttpRequest, code: str) -> Context:
    (found, latest), viewer = series_for(request, code), account_of(request)
    number, its_own = page_of(options_of(request)), found.tournaments.all()
    if latest.audience == Audience.GROUP:  # If the group has gone, each is for its own entrants.
        its_own &= listing.known_to(viewer)
    counted = table.counted(its_own)
    lines = table.running_table(counted)
    rows = lines[span_of(number)]
    own = [line for line in lines if viewer and line.player_id == viewer.pk]
    table.add_players([*rows, *own])
    codes = its_own.filter(pk__in=counted).order_by("-starts_at").values_list("code", flat=True)
    return {
        **{name: getattr(found, name) for name in ("code", "repeat", "stopped")},
        "name": latest.name,
        "url": found.get_absolute_url(),
        "latest": _described(latest),
        "counted": list(codes),
        "provisional": bool(provisional_among(counted)),
        "total": len(lines),
        **paging(request, {}, page=number, pages=pages_for(len(lines))),
        "rows": [_line(line) for line in rows],
        "own": _line(own[0]) if own else None,
    }
