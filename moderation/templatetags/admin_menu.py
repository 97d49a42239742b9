"""The menu beside every admin page."""

from django import template

from moderation.dashboard.menu import Menu, menu_of

register = template.Library()


@register.simple_tag(takes_context=True)
def admin_menu(context: template.Context) -> Menu:
    return menu_of(context["request"])
