"""The replay player, for any page that extends base.html."""

import re
from typing import Any

from django import template
from django.template import RequestContext
from django.utils.html import escape, format_html_join
from django.utils.safestring import SafeString

from accounts.visitors import player_of
from games.models import Game
from games.visibility import Sight, sight
from replays.reviews import review_of
from replays.script import Script

register = template.Library()

SPEEDS = ("0.25", "0.5", "1", "2", "4", "8")


@register.inclusion_tag("replays/_head.html", takes_context=True)
def replay_head(context: RequestContext) -> dict[str, Any]:
    return {"preferences": context["preferences"]}


@register.inclusion_tag("replays/_player.html", takes_context=True)
def replay_player(context: RequestContext, game: Game) -> dict[str, Any]:
    """Draw the player and the review, or a refusal if the viewer may not see the mines."""
    if sight(player_of(context.request), game) < Sight.EVERYTHING:
        return {}
    return {"game": game, "script": Script(game, review_of(game)), "speeds": SPEEDS}


@register.filter
def whole_patterns(text: str) -> SafeString:
    """Keep a line from breaking inside a name such as 1-2-1."""
    pieces = re.split(r"(\d(?:-\d)+)", text)
    pairs = zip(pieces[:-1:2], pieces[1::2], strict=True)
    return format_html_join("", '{}<span class="review-pattern">{}</span>', pairs) + escape(
        pieces[-1]
    )
