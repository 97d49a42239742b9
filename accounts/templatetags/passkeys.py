from typing import cast

from django import template
from django.conf import settings
from django.template import RequestContext

from accounts.models import User
from accounts.passkeys.keys import passkeys_of

register = template.Library()


@register.simple_tag(takes_context=True)
def passkey_count(context: RequestContext) -> int | None:
    """Return how many the visitor has, or None on a site that takes none."""
    return None if settings.OIDC_ONLY else passkeys_of(cast(User, context.request.user)).count()
