from django import template

from accounts.visitors import player_of
from games.views.play import Choice
from stats.tonight.figures import Tonight, tonight_of

register = template.Library()


@register.simple_tag(takes_context=True)
def own_tonight(context: template.Context, choice: Choice) -> Tonight | None:
    """None, with no query, for a visitor who has never played."""
    player = player_of(context["request"])
    return tonight_of(player, choice) if player else None
