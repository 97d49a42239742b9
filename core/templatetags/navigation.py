"""The links of the site's menu."""

from functools import cache

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

# Every page has nine of these, and looking them up was a twentieth of the Daily page's work.
_url_of = cache(reverse)


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, route: str, label: str, exact: bool = False) -> SafeString:
    """Link to a route, marked as current on its page and, unless `exact`, on those below it."""
    # Error pages are drawn without a request.
    url, path = _url_of(route), getattr(context.get("request"), "path", "")
    if path == url or (not exact and path.startswith(url)):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
