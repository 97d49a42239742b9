import json
from collections.abc import Iterable
from datetime import date
from typing import Any

from django import template
from django.urls import reverse

from games.models import Game
from replays.figures import estimated_ms
from stats import formatting
from stats.daily.progress import today_of
from stats.daily.sharing import absolute_url
from stats.leaderboards.views import reset_context
from stats.view_helpers import account_of

register = template.Library()

NOTHING = "–"


@register.filter
def clock(ms: object, digits: int = 3) -> str:
    return formatting.clock(ms, digits=digits) if isinstance(ms, int) else NOTHING


@register.filter
def seconds(ms: int) -> str:
    return f"{ms / 1000:,.3f}"


@register.filter
def percent(share: object) -> str:
    return f"{share:.0%}" if isinstance(share, float) else NOTHING


@register.filter
def three_bv(game: Game) -> str:
    """Write the 3BV, after the solved part if the game was not won. Ask `sight` first."""
    return str(game.three_bv) if game.won else f"{game.solved_three_bv}/{game.three_bv}"


@register.filter
def estimated_time(game: Game) -> str:
    """Only to a tenth, since it is a guess. Ask `sight` first."""
    return clock(estimated_ms(game), 1)


@register.filter
def profile_url(name: str) -> str:
    # A bare apostrophe is legal, but ends the link where it is pasted into a chat.
    return reverse("stats:profile", args=[name]).replace("'", "%27")


@register.filter
def within(days: frozenset[date], week: Iterable[date | None]) -> frozenset[date]:
    return days.intersection(week)


@register.filter
def as_json(value: object) -> str:
    """For an attribute: the template escapes it like any other text."""
    return json.dumps(value)


@register.simple_tag(takes_context=True)
def absolute(context: template.Context, path: str) -> str:
    return absolute_url(context["request"], path)


@register.simple_tag(takes_context=True)
def own_day(context: template.Context) -> dict[str, Any] | None:
    """The viewer's streak and boards: one query for an account, and none for a guest."""
    if (player := account_of(context["request"])) is None:
        return None
    return {**reset_context(), "progress": today_of(player)}
