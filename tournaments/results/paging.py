"""The standings, a page at a time, as the results page and the API read them.

`read_standings` loads every entrant, for a feed's many viewers. A page needs only their order.
"""

from dataclasses import dataclass
from typing import Any

from accounts.models import Player
from stats.leaderboards.queries import PAGE_SIZE
from tournaments.models import Tournament
from tournaments.standings import ROW_COLUMNS, Row, in_order, is_provisional, row_at


def pages_for(total: int) -> int:
    return max(1, -(-total // PAGE_SIZE))


def span_of(number: int) -> slice:
    return slice((number - 1) * PAGE_SIZE, number * PAGE_SIZE)


@dataclass(frozen=True)
class ResultsPage:
    number: int
    rows: list[Row]
    own: Row | None
    """The viewer's row, on whichever page it stands."""
    entrants: int
    provisional: bool

    @property
    def pages(self) -> int:
        return pages_for(self.entrants)


def _players(tournament: Tournament) -> list[int]:
    return list(in_order(tournament).values_list("player", flat=True))


def page_with(tournament: Tournament, player: Player | None) -> int | None:
    players = _players(tournament) if player else []
    return pages_for(players.index(player.pk) + 1) if player and player.pk in players else None


def read_page(tournament: Tournament, number: int, viewer: Player | None) -> ResultsPage:
    players = _players(tournament)
    shown = players[span_of(number)]
    wanted = [*shown, viewer.pk] if viewer and viewer.pk in players else shown
    stored: Any = tournament.entrants.filter(player__in=wanted).values_list("parts", *ROW_COLUMNS)
    rows = {
        values[0]: row_at(tournament, players.index(values[0]), values, parts)
        for parts, *values in stored
    }
    return ResultsPage(
        number=number,
        rows=[rows[player_id] for player_id in shown if player_id in rows],
        own=rows.get(viewer.pk) if viewer else None,
        entrants=len(players),
        provisional=is_provisional(tournament),
    )
