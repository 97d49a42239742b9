"""The line drawings on a table's buttons."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

PATHS = {
    "beacon": "M12 2l5 7-5 6-5-6zM12 15v6M7 21h10",
    "dig": "M4 21 16 8M8 4c6-1 13 6 12 12-3-5-7-9-12-12z",
    "focus": "M3 9V3h6M15 3h6v6M21 15v6h-6M9 21H3v-6",
    "hint": "M9 21h6M9 17c0-3-4-4-4-8a7 7 0 0 1 14 0c0 4-4 5-4 8z",
    "keys": "M2 6h20v13H2zM6 10h.01M10 10h.01M14 10h.01M18 10h.01M8 15h8",
    "new": "M20 14a8 8 0 1 1-2-8l3 3M21 3v6h-6",
    "pause": "M6 4h3v16H6zM15 4h3v16h-3z",
    "settings": "M3 7h18M3 17h18M9 3v8M15 13v8",
    "zoom": "M10 3a7 7 0 1 0 .01 0M15 15l6 6M7 10h6M10 7v6",
}


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon icon-{}" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>',
        name,
        PATHS[name],
    )
