"""What a page with a table needs from the modes."""

from typing import Any

from django import template

from games.models import Game
from games.modes import MODES

register = template.Library()


@register.filter
def with_mode_defaults(config: dict[str, Any]) -> dict[str, Any]:
    """Have a table show its mode's own tools before the first snapshot decides."""
    mode = MODES.get((config.get("start") or {}).get("mode", ""))
    return {"hints": mode.hints, "pause": mode.pausable, **config} if mode else config


@register.inclusion_tag("games/_unfinished.html")
def unfinished_game(game: Game | None) -> dict[str, Any]:
    """Warn of the running game, if there is one, that a start on this page would give up."""
    return {"game": game, "name": game and game.rules.name_unfinished(game)}
