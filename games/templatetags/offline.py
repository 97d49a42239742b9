import json

from django import template
from django.template import Context

from accounts.devices import DELETED_COOKIE, owner_of

register = template.Library()


@register.inclusion_tag("games/_remember.html", takes_context=True)
def remember_visitor(context: Context) -> dict[str, str]:
    """Tell the browser whose offline games are whose. A page drawn for nobody tells it nothing."""
    request = context.get("request")
    if request is None or not hasattr(request, "visitor"):
        return {}
    return {
        "owner": owner_of(request),
        "deleted": request.COOKIES.get(DELETED_COOKIE, ""),
        "preferences": json.dumps(context["preferences"].as_dict(), separators=(",", ":")),
    }
