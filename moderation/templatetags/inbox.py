"""The header's inbox."""

from django import template

from moderation.inbox import Inbox, inbox_of

register = template.Library()


@register.simple_tag(takes_context=True)
def own_inbox(context: template.Context) -> Inbox | None:
    return inbox_of(context.get("request"))
