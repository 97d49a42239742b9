"""How the apps above this one add to a player's JSON. They register in their `receivers.py`."""

from collections.abc import Callable

from accounts.models import Player

player_sections: dict[str, Callable[[Player], object]] = {}


def player_section(key: str, section: Callable[[Player], object]) -> None:
    """It is called only for a caller who may see the profile."""
    player_sections[key] = section
