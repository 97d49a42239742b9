"""A player's podium places in site-wide tournaments, read from the scores as they now stand."""

from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import Case, OuterRef, Subquery, When

from accounts.models import Player
from tournaments.models import Audience
from tournaments.standings import ORDER, PODIUM, placed_entrants, provisional_among

LATEST_IN_API = 25


class Podium(NamedTuple):
    place: int
    code: str
    name: str
    ends_at: datetime
    provisional: bool


def podiums_of(player: Player) -> list[Podium]:
    """The newest first. An entry costs a few rows of an index, however large its tournament."""
    ahead = (
        placed_entrants().filter(tournament=OuterRef("tournament")).order_by(*ORDER).values("pk")
    )
    places = (When(pk=Subquery(ahead[at : at + 1]), then=at + 1) for at in range(PODIUM))
    entries = placed_entrants().filter(
        player=player,
        tournament__audience=Audience.SITE,
        tournament__closed_at__isnull=False,
        tournament__cancelled=False,
        tournament__voided=False,
        pk__in=ahead[:PODIUM],
    )
    found = list(
        entries.annotate(place=Case(*places))
        .order_by("-tournament__ends_at", "-tournament")
        .values_list(
            "tournament", "place", "tournament__code", "tournament__name", "tournament__ends_at"
        )
    )
    provisional = provisional_among([row[0] for row in found]) if found else set()
    return [Podium._make((*rest, pk in provisional)) for pk, *rest in found]


def count_by_place(podiums: list[Podium]) -> dict[int, int]:
    return {place: sum(each.place == place for each in podiums) for place in range(1, PODIUM + 1)}


def podiums_json(player: Player) -> dict[str, Any]:
    podiums = podiums_of(player)
    return {
        **dict(zip(("first", "second", "third"), count_by_place(podiums).values(), strict=True)),
        "latest": [podium._asdict() for podium in podiums[:LATEST_IN_API]],
    }
