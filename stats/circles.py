"""Following players, and private groups. Refusals are `ValidationError`s for the player."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Player
from core.db.queries import compiled_once
from core.text import clean_title
from stats import ledger
from stats.models import LONGEST_GROUP_NAME, Follow, Group, Membership, new_invite
from stats.services import refresh_leaderboards

MOST_FOLLOWED = 500
MOST_GROUPS = 20
MOST_MEMBERS = 200


def followed_by(player: Player) -> QuerySet[Player]:
    followed = Follow.objects.filter(follower=player).values("followed")
    return Player.objects.filter(pk__in=followed).select_related("user").order_by("user__name_key")


def groups_of(player: Player | None) -> QuerySet[Group]:
    if player is None or player.is_guest:
        return Group.objects.none()
    return _groups_of(player.pk)


def _groups_of(player_id: int) -> QuerySet[Group]:
    return Group.objects.filter(memberships__player=player_id).order_by("name", "created_at")


list_groups = compiled_once(_groups_of)


@transaction.atomic
def follow(*, follower: Player, followed: Player) -> None:
    if follower == followed:
        raise ValidationError("You are always on your own boards.")
    ledger.lock(follower.pk)
    if follower.follows.exclude(followed=followed).count() >= MOST_FOLLOWED:
        raise ValidationError(f"You can follow at most {MOST_FOLLOWED} players.")
    Follow.objects.get_or_create(follower=follower, followed=followed)
    refresh_leaderboards(player_id=follower.pk)


def unfollow(*, follower: Player, followed: Player) -> None:
    if Follow.objects.filter(follower=follower, followed=followed).delete()[0]:
        refresh_leaderboards(player_id=follower.pk)


@transaction.atomic
def create_group(*, owner: Player, name: str) -> Group:
    group = Group.objects.create(owner=owner, name=clean_title(name, longest=LONGEST_GROUP_NAME))
    join_group(group=group, player=owner)
    return group


@transaction.atomic
def join_group(*, group: Group, player: Player) -> None:
    ledger.lock(player.pk)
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


def delete_group(*, group: Group) -> None:
    Group.objects.filter(pk=group.pk).delete()
    refresh_leaderboards(player_id=group.owner_id)


def _locked(group: Group) -> QuerySet[Group]:
    return Group.objects.filter(pk=group.pk).select_for_update()
