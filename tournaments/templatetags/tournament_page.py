"""For a tournament's own page, and the result of a game that was played on it."""

import re
from typing import Any, NamedTuple

from django import template
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from games.models import Game
from tournaments.models import Attempt, State, Tournament
from tournaments.page.progress import progress_of
from tournaments.page.verdicts import verdict_on
from tournaments.standings import Row, replay_url

register = template.Library()


class ShownRow(NamedTuple):
    """All that a row of the standings is drawn from, so that it is drawn once."""

    place: int | None
    player_id: int
    name: str
    wins: int
    time_ms: int
    cells: int | None
    games: tuple[tuple[int | None, str | None], ...]
    """Each counted game's time, if it was won, and its replay. Only after the close."""


@register.filter
def shown_in(row: Row, tournament: Tournament) -> ShownRow:
    parts = row.parts if tournament.state is State.FINISHED else []
    return ShownRow(
        place=row.place,
        player_id=row.player_id,
        name=row.name,
        wins=row.wins,
        time_ms=row.time_ms,
        cells=row.cells if tournament.has_same_boards else None,
        games=tuple(
            (part["time_ms"] if part["won"] else None, replay_url(tournament, row, part, None))
            for part in parts
        ),
    )


@register.simple_tag
def own_result(game: Game) -> dict[str, Any] | None:
    """Only for the game's own player, since it names the tournament."""
    attempt = Attempt.objects.select_related("entrant__tournament").filter(game=game).first()
    if attempt is None:
        return None
    entrant = attempt.entrant
    return {
        "tournament": entrant.tournament,
        "progress": None if entrant.removed else progress_of(entrant),
        "verdict": verdict_on(game, attempt),
    }


@register.filter
def breakable(name: str) -> SafeString:
    """Let a long name wrap between its words, which browsers do not see in `a_b` or `a.b`."""
    return format_html_join("", "{}<wbr>", zip(re.split(r"(?<=[_.])", name)))
