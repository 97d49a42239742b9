"""Django's one-off messages, gathered into one box."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.contrib.messages import WARNING
from django.contrib.messages.storage.base import Message

register = template.Library()

# Any before these were left by requests whose pages the visitor never saw.
MOST_CONFIRMATIONS = 3


@register.inclusion_tag("_messages.html")
def message_box(messages: Iterable[Message]) -> dict[str, Any]:
    """Say nothing twice. Every problem gets a line, and the latest confirmations share one."""
    distinct = list({str(message): message for message in messages}.values())
    confirmations = [message for message in distinct if message.level < WARNING]
    return {
        "gravest": max(distinct, key=lambda message: message.level, default=None),
        "problems": [message for message in distinct if message.level >= WARNING],
        "confirmations": confirmations[-MOST_CONFIRMATIONS:],
    }
