"""The branding, for the frame of every page."""

from django import template
from django.conf import settings
from django.utils import timezone

from branding import markdown
from branding.current import CurrentBranding, last_known
from branding.views import DISMISSED_COOKIE

register = template.Library()


@register.simple_tag(takes_context=True)
def page_branding(context: template.Context) -> CurrentBranding:
    """An outage's page has no request. It names no logo or accent, which would wait as pages do."""
    known = last_known()
    return context.get("branding") or CurrentBranding(name=known.name, contact=known.contact)


@register.simple_tag(takes_context=True)
def announcement_html(context: template.Context) -> str:
    """Return the announcement, if this visitor should see it now."""
    branding, request = context["branding"], context.get("request")
    # A page without a user is kept offline, or was drawn before the middleware had run.
    if not (branding.announcement and (user := getattr(request, "user", None)) is not None):
        return ""
    shown = (
        branding.announces_on(timezone.localdate())
        and context["request"].COOKIES.get(DISMISSED_COOKIE) != branding.announcement_id
        and (not settings.MEMBERS_ONLY or user.is_authenticated)
    )
    return markdown.line_html(branding.announcement) if shown else ""
