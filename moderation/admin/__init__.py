"""Everything in Django admin. Its pages only read: each change is an action with a reason."""

from importlib import import_module

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken
from django.contrib import admin
from django.contrib.auth.models import Group

from moderation.admin import (
    branding,  # noqa: F401
    games,  # noqa: F401
    invitations,  # noqa: F401
    queue,  # noqa: F401
    tournaments,  # noqa: F401
    users_groups_rooms,  # noqa: F401
)

# These would show second-factor secrets, and change addresses and rights with no audit record.
for app in ("allauth.account", "allauth.mfa", "allauth.socialaccount", "django.contrib.auth"):
    import_module(f"{app}.admin")
admin.site.unregister([EmailAddress, Authenticator, SocialAccount, SocialApp, SocialToken, Group])
