"""Reading the standings. A place is a position in the order of the scores, and none is shared."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F, Q, QuerySet
from django.urls import reverse

from accounts.models import Player
from games.models import Standing
from tournaments import hooks
from tournaments.models import Attempt, Entrant, State, Tournament
from tournaments.scoring import Part

ORDER = ("-wins", "time_ms", "-cells", F("finished_at").asc(nulls_last=True), "pk")
PODIUM = 3
_HELD = Q(game__standing=Standing.HELD)


class Row(NamedTuple):
    place: int | None
    """None for an entrant with no score, and in a tournament that was cancelled or voided."""
    player_id: int
    name: str
    private: bool
    wins: int
    time_ms: int
    cells: int
    finished_at: datetime | None
    parts: list[Part]


ROW_COLUMNS = (
    *("player", "player__user__username", "player__user__private"),
    *("wins", "time_ms", "cells", "finished_at"),
)


@dataclass(frozen=True)
class Standings:
    rows: list[Row]
    """As `in_order` gives them."""
    own: dict[int, Row]
    """By player, for those who were asked for, wherever they stand. They have no `parts`."""
    placed: int
    entrants: int
    provisional: bool


def listed_entrants() -> QuerySet[Entrant]:
    """Leave out the removed and the suspended. Every table starts here."""
    return Entrant.objects.filter(removed=False, player__user__suspended_until=None)


def placed_entrants() -> QuerySet[Entrant]:
    return listed_entrants().exclude(finished_at=None)


def has_places(tournament: Tournament) -> bool:
    return not (tournament.cancelled or tournament.voided)


def in_order(tournament: Tournament) -> QuerySet[Entrant]:
    """Entrants without a score come last, as they joined. With no places, all go by that."""
    order = ORDER if has_places(tournament) else ("pk",)
    return listed_entrants().filter(tournament=tournament).order_by(*order)


def row_at(tournament: Tournament, index: int, values: Sequence[Any], parts: list[Part]) -> Row:
    """Make the row of the entrant who has this index `in_order`, from their `ROW_COLUMNS`."""
    has_score = values[-1] is not None
    return Row._make((index + 1 if has_score and has_places(tournament) else None, *values, parts))


def read_standings(
    tournament: Tournament, *, offset: int = 0, limit: int | None = None, own: Collection[int] = ()
) -> Standings:
    everybody: list[Any] = list(in_order(tournament).values_list(*ROW_COLUMNS))
    ranks = has_places(tournament)

    def row(index: int, parts: list[Part]) -> Row:
        return row_at(tournament, index, everybody[index], parts)

    shown = range(len(everybody))[offset:][:limit]
    of_shown = tournament.entrants.all()
    if limit is not None:
        of_shown = of_shown.filter(player__in=[everybody[index][0] for index in shown])
    parts = dict(of_shown.values_list("player", "parts"))
    return Standings(
        rows=[row(index, parts.get(everybody[index][0], [])) for index in shown],
        own={values[0]: row(at, []) for at, values in enumerate(everybody) if values[0] in own},
        placed=sum(values[-1] is not None for values in everybody) if ranks else 0,
        entrants=len(everybody),
        provisional=is_provisional(tournament),
    )


def _unchecked() -> Q:
    return Q(game__in=hooks.unchecked_games(), game__standing=Standing.COUNTED)


def _attempts_in_window(tournament: Tournament) -> QuerySet[Attempt]:
    return Attempt.objects.filter(
        entrant__in=listed_entrants().filter(tournament=tournament),
        game__ended_at__lte=tournament.ends_at,
    )


def awaits_checks(tournament: Tournament) -> bool:
    return _attempts_in_window(tournament).filter(_unchecked()).exists()


def players_with_holds(tournament: Tournament) -> set[int]:
    held = _attempts_in_window(tournament).filter(_HELD)
    return set(held.values_list("entrant__player", flat=True))


def is_provisional(tournament: Tournament) -> bool:
    """Say whether a finished tournament's result waits for a fair-play check or for a moderator."""
    return tournament.state is State.FINISHED and bool(provisional_among([tournament.pk]))


def provisional_among(finished_ids: Collection[int]) -> set[int]:
    """Return those of some finished tournaments that are provisional, in one query."""
    attempts = Attempt.objects.filter(
        entrant__in=listed_entrants().filter(tournament__in=finished_ids),
        game__ended_at__lte=F("entrant__tournament__ends_at"),
    ).values_list("entrant__tournament", flat=True)
    # Not an OR, so that each half starts from its own small index.
    return set(attempts.filter(_HELD).union(attempts.filter(_unchecked())))


def replay_url(tournament: Tournament, row: Row, part: Part, viewer: Player | None) -> str | None:
    """Link a counted game only where `sight` would show its replay to any such viewer."""
    if row.private and not (viewer and viewer.pk == row.player_id):
        return None
    return own_replay_url(tournament, part)


def own_replay_url(tournament: Tournament, part: Part) -> str | None:
    return None if tournament.keeps_secret else reverse("replay", args=[part["game"]])
