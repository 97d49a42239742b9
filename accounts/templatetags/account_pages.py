from django import template
from django.conf import settings
from django.forms import BaseForm, BoundField
from django.template import RequestContext

from accounts import redirects, repeats
from accounts.auth import clashes
from accounts.auth.forms import QuickSignupForm
from accounts.hooks import Unfinished

register = template.Library()


@register.simple_tag(takes_context=True)
def return_path(context: RequestContext) -> str:
    return redirects.return_path(context.request)


@register.simple_tag(takes_context=True)
def next_query(context: RequestContext) -> str:
    return redirects.next_query(context.request)


@register.simple_tag
def mail_enabled() -> bool:
    return bool(settings.MAIL_ENABLED)


@register.simple_tag
def new_form_id() -> str:
    return repeats.new_form_id()


@register.simple_tag
def quick_signup_form() -> QuickSignupForm:
    return QuickSignupForm()


@register.simple_tag(takes_context=True)
def guests_games(context: RequestContext) -> list[Unfinished]:
    return [] if settings.MEMBERS_ONLY else clashes.guests_games(context.request)


@register.filter
def dressed(form: BaseForm) -> list[BoundField]:
    """Return a form's fields without allauth's placeholders, the first wrong one in focus."""
    fields = form.visible_fields()
    for field in fields:
        field.field.widget.attrs.pop("placeholder", None)
    for field in [field for field in fields if field.errors][:1]:
        field.field.widget.attrs["autofocus"] = True
    return fields
