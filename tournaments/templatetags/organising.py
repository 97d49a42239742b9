"""What other apps' pages list of tournaments."""

from typing import Any

from django import template

from stats.models import Group
from stats.view_helpers import account_of
from tournaments.organising import listing

register = template.Library()

OPEN_ON_A_GROUPS_PAGE = 5
OVER_ON_A_GROUPS_PAGE = 3


@register.inclusion_tag("tournaments/organising/_of_group.html", takes_context=True)
def group_tournaments(context: template.Context, group: Group) -> dict[str, Any]:
    """Only for a page that the group's members alone can see."""
    viewer, own = account_of(context["request"]), group.tournaments.all()
    shown = (
        *listing.open_ones(own)[:OPEN_ON_A_GROUPS_PAGE],
        *listing.over(listing.worth_listing(own, viewer))[:OVER_ON_A_GROUPS_PAGE],
    )
    owns = viewer is not None and viewer.pk == group.owner_id
    return {"group": group, "owns": owns, "items": listing.described(shown, viewer)}


@register.simple_tag(takes_context=True)
def page_url(context: template.Context, parameter: str, number: int) -> str:
    """Django's `querystring` cannot take a parameter's name from a variable."""
    query = context["request"].GET.copy()
    query[parameter] = number
    return f"?{query.urlencode()}"
