from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def single_sign_on() -> dict[str, object]:
    return {
        "on": bool(settings.OIDC_ISSUER),
        "only": settings.OIDC_ONLY,
        "name": settings.OIDC_NAME,
        "admits_members": bool(settings.OIDC_EVERYONE or settings.OIDC_DOMAINS),
    }
