"""Tournaments in the JSON API. docs/api.md describes it."""

from django.http import HttpRequest

from accounts.models import Player
from stats.api import endpoint, paging
from stats.query_params import page_of
from stats.view_helpers import Context, account_of, options_of
from tournaments.models import Tournament
from tournaments.results.paging import read_page
from tournaments.scoring import Part
from tournaments.standings import Row, replay_url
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


@endpoint
def tournament(request: HttpRequest, code: str) -> Context:
    found, viewer = tournament_for(request, code), account_of(request)
    shown = read_page(found, page_of(options_of(request)), viewer)
    return {
        **_described(found),
        "provisional": shown.standings.provisional,
        "total": shown.standings.entrants,
        "placed": shown.standings.placed,
        **paging(request, {}, page=shown.number, pages=shown.pages),
        "rows": [_row(found, row, viewer) for row in shown.standings.rows],
        "own": shown.own and _row(found, shown.own, viewer),
    }
