"""Following players. Refusals are `ValidationError`s for the player."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Player
from accounts.services import lock_player
from stats.models import Follow
from stats.services import refresh_leaderboards

MOST_FOLLOWED = 500


def followed_by(player: Player) -> QuerySet[Player]:
    followed = Follow.objects.filter(follower=player).values("followed")
    return Player.objects.filter(pk__in=followed).select_related("user").order_by("user__name_key")


@transaction.atomic
def follow(*, follower: Player, followed: Player) -> None:
    if follower == followed:
        raise ValidationError("You are always on your own boards.")
    lock_player(follower.pk)
    if follower.follows.exclude(followed=followed).count() >= MOST_FOLLOWED:
        raise ValidationError(f"You can follow at most {MOST_FOLLOWED} players.")
    Follow.objects.get_or_create(follower=follower, followed=followed)
    refresh_leaderboards(player_id=follower.pk)


def unfollow(*, follower: Player, followed: Player) -> None:
    if Follow.objects.filter(follower=follower, followed=followed).delete()[0]:
        refresh_leaderboards(player_id=follower.pk)
