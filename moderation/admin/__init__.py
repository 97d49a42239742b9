"""Everything in Django admin. Its pages only read: each change is an action with a reason."""

from importlib import import_module

from allauth.account.models import EmailAddress
from allauth.mfa.models import Authenticator
from django.contrib import admin
from django.contrib.auth.models import Group

from moderation.admin import (
    games,  # noqa: F401
    invitations,  # noqa: F401
    queue,  # noqa: F401
    users_groups_rooms,  # noqa: F401
)

admin.site.index_title = "Overview"

# These would show second-factor secrets, and change addresses and rights with no audit record.
for module in ("allauth.account.admin", "allauth.mfa.admin", "django.contrib.auth.admin"):
    import_module(module)
admin.site.unregister([EmailAddress, Authenticator, Group])
