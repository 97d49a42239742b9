"""Tournaments on the pages of the apps below this one: profiles and replays."""

from typing import Any

from django import template

from accounts.models import Player
from games.models import Game
from stats.view_helpers import account_of
from tournaments.models import Format, Tournament
from tournaments.organising.listing import known_to
from tournaments.results.podiums import count_by_place, podiums_of

register = template.Library()

LATEST_ON_A_PROFILE = 10


@register.simple_tag
def podium_places(player: Player) -> dict[str, Any]:
    """Ask whether the viewer may see the profile first."""
    podiums = podiums_of(player)
    return {
        "counts": count_by_place(podiums),
        "latest": podiums[:LATEST_ON_A_PROFILE],
        "earlier": len(podiums[LATEST_ON_A_PROFILE:]),
    }


@register.simple_tag(takes_context=True)
def known_tournament(context: template.Context, game: Game) -> Tournament | None:
    """A replay may be public while its tournament is not. Other games cost no query."""
    if game.mode not in Format.values:
        return None
    known = known_to(account_of(context["request"]))
    return known.filter(entrants__attempts__game=game).first()
