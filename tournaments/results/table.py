"""An entrant's lines on the results page, with every decision made."""

from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.template.defaultfilters import pluralize
from django.urls import reverse

from accounts.models import Player
from games.engine import LEVELS
from stats.formatting import clock
from tournaments.models import Tournament
from tournaments.scoring import Part
from tournaments.standings import Row, replay_url

# With more than this in a score, the games of all but the viewer are folded away.
MOST_GAMES_UNFOLDED = 10


class CountedGame(NamedTuple):
    number: int | None
    won: bool
    text: str
    url: str | None


class Line(NamedTuple):
    """All that `_entrant.html` shows, and so the key under which its HTML is cached."""

    player_id: int
    name: str
    place: int | None
    is_own: bool
    wins: int
    time: str
    cells: int | None
    games: int
    levels: tuple[tuple[str, tuple[CountedGame, ...]], ...]
    foldable: bool
    reports: tuple[tuple[str, str], ...]
    """The text and the address of each game that has a link to report in place of a replay."""


def _text(part: Part) -> str:
    if part["won"]:
        return clock(part["time_ms"])
    return f"{part['cells']} cell{pluralize(part['cells'])}"


def line_of(tournament: Tournament, row: Row, viewer: Player | None, *, may_report: bool) -> Line:
    def game(part: Part) -> CountedGame:
        url = replay_url(tournament, row, part, viewer)
        return CountedGame(part["number"], part["won"], _text(part), url)

    is_own = viewer is not None and viewer.pk == row.player_id
    return Line(
        player_id=row.player_id,
        name=row.name,
        place=row.place,
        is_own=is_own,
        wins=row.wins,
        time=clock(row.time_ms) if row.wins else "–",
        cells=row.cells if tournament.has_same_boards else None,
        games=len(row.parts),
        levels=tuple(
            (LEVELS[level].name, tuple(map(game, parts)))
            for level, parts in groupby(row.parts, itemgetter("level"))
        ),
        foldable=tournament.most_wins > MOST_GAMES_UNFOLDED,
        reports=tuple(
            (_text(part), reverse("moderation:report_game", args=[part["game"]]))
            for part in row.parts
            if may_report and row.private and not is_own
        ),
    )
