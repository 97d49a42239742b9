"""Tournaments on the pages of the apps below this one: profiles and replays."""

from typing import Any

from django import template

from accounts.models import Player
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
