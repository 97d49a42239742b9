"""The links of the site's menu."""

from functools import cache, lru_cache
from urllib.parse import unquote

from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

# Every page has a dozen links, and looking them up was a twentieth of the Daily page's work.
_url_of = cache(reverse)
_CURRENT = 'aria-current="page"'
_HOLDS_CURRENT = SafeString(' aria-current="true"')


@lru_cache(maxsize=1024)
def _link(url: str, label: str, current: bool) -> SafeString:
    if current:
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


def _path(context: template.Context) -> str:
    # Error pages are drawn without a request.
    return getattr(context.get("request"), "path", "")


@register.simple_tag(takes_context=True)
def nav_link(
    context: template.Context, route: str, label: str, exact: bool = False, also: str = ""
) -> SafeString:
    """Link to a route, marked as current on its page and, unless `exact`, on those below it.

    It is also current on each route whose name starts with one of the words in `also`.
    """
    url, path = _url_of(route), _path(context)
    if also and (match := getattr(context.get("request"), "resolver_match", None)):
        path = url if match.view_name.startswith(tuple(also.split())) else path
    return _link(url, label, path == url or (not exact and path.startswith(url)))


@register.simple_tag(takes_context=True)
def nav_address(context: template.Context, url: str, label: str) -> SafeString:
    """As `nav_link`, for a route that has arguments."""
    return _link(url, label, _path(context).startswith(unquote(url)))


@register.simple_block_tag
def nav_group(content: str, label: str, key: str) -> SafeString:
    """Put `<li>` links behind a button, which is marked as current while one of them is.

    `key` is the button's class. The list follows the `<details>` instead of being inside it,
    since a phone's menu shows the links with no button.
    """
    return format_html(
        '<li class="nav-group"><details><summary class="{key}" aria-controls="{key}-links"'
        "{current}><bdi>{label}</bdi></summary></details>"
        '<ul id="{key}-links" aria-label="{label}">{content}</ul></li>',
        key=key,
        label=label,
        content=content,
        current=_HOLDS_CURRENT if _CURRENT in content else "",
    )
