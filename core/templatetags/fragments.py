"""Template fragments that are rendered once for each set of values, and then remembered."""

from collections.abc import Hashable
from functools import lru_cache

from django import template
from django.utils.safestring import SafeString

register = template.Library()

# Most are table rows, of about 1 kB with their values.
FRAGMENTS_KEPT = 4096


@lru_cache(maxsize=FRAGMENTS_KEPT, typed=True)
def _render(fragment: template.Template, /, **values: Hashable) -> SafeString:
    return fragment.render(template.Context(values))


@register.simple_tag
def cached_include(template_name: str, /, **values: Hashable) -> SafeString:
    """As `{% include … with … only %}`, for immutable values.

    The fragment sees nothing but its cache key, so it cannot go stale or show one viewer what
    was drawn for another. It must not read the clock or the database, so pass it no model.
    """
    # The key holds the compiled template, which is new when a developer has edited its file.
    return _render(template.Engine.get_default().get_template(template_name), **values)
