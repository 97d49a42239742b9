"""The Moderators group, and whom a moderator may not touch."""

from typing import Any

from django.contrib.auth.models import Group, Permission
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import connections

from accounts.models import Player, User
from core.private_apis.django_migrations import make_permissions

MODERATORS = "Moderators"

JUDGE = "moderation.judge"
RENAME = "moderation.rename"
SUSPEND = "moderation.suspend"
CLOSE_ROOM = "moderation.close_room"
VOID_DAILY = "moderation.void_daily"
VOID_TOURNAMENT = "moderation.void_tournament"
REVIEW = "games.review_game"
APPOINT = "moderation.appoint"  # No such row exists to be granted, so only superusers have it.
ADMINISTER = "moderation.administer"  # Likewise: the roster, invitations and the site's own face.

GRANTED = (
    *(JUDGE, RENAME, SUSPEND, CLOSE_ROOM, VOID_DAILY, VOID_TOURNAMENT, REVIEW),
    "accounts.view_user",
    "games.view_dailyboard",
    "games.view_game",
    "moderation.view_auditrecord",
    "moderation.view_case",
    "moderation.view_dailyresult",
    "rooms.view_room",
    "stats.view_group",
    "tournaments.view_tournament",
)


def prepare_moderators(*, using: str, **_: Any) -> None:
    """After every migration, give the group exactly these permissions."""
    if Group._meta.db_table not in connections[using].introspection.table_names():
        return  # Only some other app was migrated.
    for label in {name.partition(".")[0] for name in GRANTED}:
        make_permissions(label, using=using)
    known = Permission.objects.using(using).select_related("content_type")
    group, _created = Group.objects.using(using).get_or_create(name=MODERATORS)
    group.permissions.set(
        each for each in known if f"{each.content_type.app_label}.{each.codename}" in GRANTED
    )


def require(by: User, permission: str) -> None:
    if not (by.is_staff and by.has_perm(permission)) or by.is_suspended:
        raise PermissionDenied("You do not have the power to do that.")


def check_may_judge(by: User, player: Player | None) -> None:
    """Moderators judge one another's results, but not their own or an administrator's."""
    if by.is_superuser or player is None or player.user is None:
        return
    if player.user == by:
        raise ValidationError("You cannot decide your own case. Leave it to another moderator.")
    if player.user.is_superuser:
        raise ValidationError("Only an administrator can act on an administrator.")


def check_may_manage(by: User, user: User) -> None:
    if (user.is_staff or user.is_superuser) and not by.is_superuser:
        raise ValidationError("Only an administrator can act on a staff account.")
