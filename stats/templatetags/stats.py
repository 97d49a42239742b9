import json
from collections.abc import Iterable
from datetime import date
from urllib.parse import quote

from django import template

from stats import formatting
from stats.leaderboards.queries import game_url

register = template.Library()

NOTHING = "–"


@register.filter
def clock(ms: object, digits: int = 3) -> str:
    return formatting.clock(ms, digits=digits) if isinstance(ms, int) else NOTHING


@register.filter
def percent(share: object) -> str:
    return f"{share:.0%}" if isinstance(share, float) else NOTHING


@register.filter
def profile_url(name: str) -> str:
    return f"/players/{quote(name, safe='')}/"


@register.filter
def within(days: frozenset[date], week: Iterable[date | None]) -> frozenset[date]:
    return days.intersection(week)


@register.filter
def as_json(value: object) -> str:
    """For an attribute: the template escapes it like any other text."""
    return json.dumps(value)


register.filter("game_url", game_url)
