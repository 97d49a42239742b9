"""A player's entries, and the tournaments and series that they organise, in their export."""

from typing import Any

from accounts import hooks
from accounts.models import Player
from tournaments.models import Audience, Entrant, Series, Tournament
from tournaments.standings import read_standings

_PLAN = ("name", "audience", "format", "style", "easy", "medium", "hard", "starts_at", "ends_at")
_SCORE = ("wins", "time_ms", "cells", "finished_at")


def _code(code: str, tournament: Tournament, reader: Player | None) -> str | None:
    return code if reader is None or tournament.audience == Audience.SITE else None


def _tournament(tournament: Tournament, reader: Player | None) -> dict[str, Any]:
    return {
        "code": _code(tournament.code, tournament, reader),
        **{name: getattr(tournament, name) for name in _PLAN},
        "state": tournament.state,
    }


def _entry(entrant: Entrant, reader: Player | None) -> dict[str, Any]:
    standings = read_standings(entrant.tournament, limit=0, own=[entrant.player_id])
    row = standings.own.get(entrant.player_id)
    return {
        "tournament": _tournament(entrant.tournament, reader),
        "joined_at": entrant.joined_at,
        "removed": entrant.removed,
        "place": row.place if row else None,
        "provisional": standings.provisional,
        **{name: getattr(entrant, name) for name in _SCORE},
        "counted_games": entrant.parts,
        "games": [attempt.game_id for attempt in entrant.attempts.order_by("game__started_at")],
    }


def _series(series: Series, latest: Tournament, reader: Player | None) -> dict[str, Any]:
    return {
        "code": _code(series.code, latest, reader),
        "name": latest.name,
        **{name: getattr(series, name) for name in ("repeat", "local_time", "minutes", "stopped")},
        "time_zone": latest.time_zone,
    }


def export_tournaments(player: Player, reader: Player | None = None) -> dict[str, Any]:
    """A `reader` other than the player gets no code that would let them into a tournament."""
    entries = player.tournament_entries.select_related("tournament").order_by("joined_at")
    organised = list(player.organised.select_related("series").order_by("starts_at"))
    latest = {each.series: each for each in organised if each.series}
    return {
        "entries": [_entry(entrant, reader) for entrant in entries],
        "organised": [
            {**_tournament(each, reader), "time_zone": each.time_zone, "made_at": each.created_at}
            for each in organised
        ],
        "series": [_series(series, last, reader) for series, last in latest.items()],
    }


hooks.exporter("tournaments", export_tournaments)
