"""The header's inbox, and its count of cases for staff."""

from django import template

from moderation.dashboard.queue import waiting_count
from moderation.inbox import Inbox, inbox_of

register = template.Library()


@register.simple_tag(takes_context=True)
def own_inbox(context: template.Context) -> Inbox | None:
    return inbox_of(context.get("request"))


@register.simple_tag(takes_context=True)
def waiting_cases(context: template.Context) -> int | None:
    return waiting_count(context["request"])
