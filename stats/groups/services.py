"""Private groups. Refusals are `ValidationError`s for the player."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Player
from accounts.repeats import REPEAT_WITHIN
from accounts.services import lock_player
from core.private_apis.django_queries import compiled_once
from core.text import clean_title
from stats.models import LONGEST_GROUP_NAME, Group, Membership, new_invite
from stats.services import refresh_leaderboards

MOST_GROUPS = 20
MOST_MEMBERS = 200


def _groups_of(player_id: int) -> QuerySet[Group]:
    return Group.objects.filter(memberships__player=player_id).order_by("name", "created_at")


def groups_of(player: Player | None) -> QuerySet[Group]:
    return _groups_of(player.pk) if player and not player.is_guest else Group.objects.none()


list_groups = compiled_once(_groups_of)
"""`groups_of`, by the player's id, for the page that everybody opens at once."""


@transaction.atomic
def create_group(*, owner: Player, name: str) -> Group:
    """A repeated request gets the group that the first one made."""
    name = clean_title(name, longest=LONGEST_GROUP_NAME)
    lock_player(owner.pk)
    just_made = owner.owned_groups.filter(created_at__gte=timezone.now() - REPEAT_WITHIN)
    if group := just_made.filter(name=name).first():
        return group
    group = Group.objects.create(owner=owner, name=name)
    join_group(group=group, player=owner)
    return group


@transaction.atomic
def join_group(*, group: Group, player: Player) -> None:
    lock_player(player.pk)
    if not _locked(group).filter(invite=group.invite).first():
        raise ValidationError("This invitation is no longer valid.")
    if group.memberships.filter(player=player).exists():
        return
    if player.memberships.count() >= MOST_GROUPS:
        raise ValidationError(f"You can be in at most {MOST_GROUPS} groups.")
    if group.memberships.count() >= MOST_MEMBERS:
        raise ValidationError(f"This group is full: it has {MOST_MEMBERS} members.")
    Membership.objects.create(group=group, player=player)
    refresh_leaderboards(player_id=player.pk, joined=group)


def check_room(*, members: int, joining: int) -> None:
    if members + joining > MOST_MEMBERS:
        raise ValidationError(
            f"A group holds {MOST_MEMBERS} members, its owner among them, so there is room for "
            f"{max(MOST_MEMBERS - members, 0)} more, not {joining}."
        )


@transaction.atomic
def add_newcomers(*, group: Group, players: Sequence[Player]) -> None:
    """Add all or none of some accounts that were just made, and so have no groups or games."""
    if not _locked(group).first():
        raise ValidationError("That group no longer exists.")
    check_room(members=group.memberships.count(), joining=len(players))
    Membership.objects.bulk_create(Membership(group=group, player=player) for player in players)
    refresh_leaderboards(player_id=group.owner_id)


@transaction.atomic
def leave_group(*, group: Group, player: Player) -> None:
    """An owner's place goes to the member of longest standing. The last to leave ends the group."""
    current = _locked(group).first()
    if current is None or not current.memberships.filter(player=player).delete()[0]:
        return
    heir = current.memberships.order_by("joined_at", "pk").first()
    if heir is None:
        current.delete()
    elif current.owner_id == player.pk:
        current.owner_id = heir.player_id
        current.save(update_fields=["owner"])
    refresh_leaderboards(player_id=player.pk)


def reset_invite(*, group: Group) -> None:
    group.invite = new_invite()
    Group.objects.filter(pk=group.pk).update(invite=group.invite)
    refresh_leaderboards(player_id=group.owner_id)


def delete_group(*, group: Group) -> None:
    Group.objects.filter(pk=group.pk).delete()
    refresh_leaderboards(player_id=group.owner_id)


def _locked(group: Group) -> QuerySet[Group]:
    return Group.objects.filter(pk=group.pk).select_for_update()


def rename_group(*, group: Group, name: str) -> bool:
    """Give a group a new name, or raise `ValidationError`. Return False if it had that name."""
    group.name = clean_title(name, longest=LONGEST_GROUP_NAME)
    changed = Group.objects.filter(pk=group.pk).exclude(name=group.name).update(name=group.name)
    refresh_leaderboards(player_id=group.owner_id)
    return bool(changed)
