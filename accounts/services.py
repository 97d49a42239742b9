"""Everything that changes who a player is, or how others see them."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, models, transaction
from django.utils import timezone

from accounts import hooks
from accounts.models import FOR_GOOD, Player, User
from accounts.names.lookalikes import name_key, skeleton, tidy_name
from accounts.names.rules import check_not_reserved, check_spelling
from accounts.preferences import Preferences, preferences_of
from accounts.repeats import just_now
from accounts.visitors import Visitor, ensure_player
from core.private_apis.django_queries import compiled_once
from core.realtime.consumers import Close, close_sockets

RENAME_EVERY = timedelta(days=7)


@compiled_once
def _locked_ids(player_id: int) -> models.QuerySet[Player, int]:
    locked = Player.objects.filter(pk=player_id).select_for_update(no_key=True)
    return locked.values_list("pk", flat=True)


def lock_player(player_id: int | None) -> bool:
    """Wait for the player's games to be recorded. Return False if there is no such player."""
    return player_id is not None and bool(_locked_ids(player_id))


def clean_name(text: str, *, owner: User | None = None) -> str:
    """Return a new name as it would be stored, or raise `ValidationError` with the reason."""
    name = tidy_name(text)
    check_spelling(name)
    if not (owner and owner.is_staff):
        check_not_reserved(name)
    User.objects.check_free(name, owner=owner)
    return name


@transaction.atomic
def merge_guest(*, guest_key: str, user: User) -> bool:
    """Give an account all that a guest has. Return False if there is no such guest (any more)."""
    # A second sign-in waits here, then finds the row gone.
    guest = Player.objects.select_for_update().filter(guest_key=guest_key).first()
    if guest is None:
        return False
    into = _locked_player(Visitor(user.pk))
    if guest.preferences and not into.preferences:
        into.preferences = guest.preferences
        into.save(update_fields=["preferences"])
    for hook in hooks.merge_hooks:
        hook(guest=guest, into=into)
    guest.delete()
    return True


@transaction.atomic
def save_preferences(*, visitor: Visitor, changes: dict[str, Any]) -> Preferences:
    player = _locked_player(visitor)
    preferences = replace(preferences_of(player), **changes)
    player.preferences = preferences.as_dict()
    player.save(update_fields=["preferences"])
    return preferences


def rename(*, user: User, name: str) -> bool:
    """Give an account a new name, or raise `ValidationError`. Return False if it had that name."""
    return _rename(user, name, User.objects.all())


def rename_self(*, user: User, name: str) -> bool:
    """Rename at the player's own wish, which must wait after any other rename."""
    if tidy_name(name) == user.username and just_now(user.renamed_at):
        return True
    if allowed_at := next_rename_at(user):
        day = timezone.localtime(allowed_at)
        raise ValidationError(f"You can change your name again on {day.day} {day:%B at %H:%M %Z}.")
    return _rename(user, name, User.objects.filter(renamed_at=user.renamed_at))


def next_rename_at(user: User) -> datetime | None:
    """Return when the player may next change their name, or None if they may now."""
    if user.renamed_at and user.renamed_at + RENAME_EVERY > timezone.now():
        return user.renamed_at + RENAME_EVERY
    return None


def _rename(user: User, text: str, among: models.QuerySet[User]) -> bool:
    name = clean_name(text, owner=user)
    try:
        return _change(
            user,
            among.exclude(username=name),
            username=name,
            name_key=name_key(name),
            name_skeleton=skeleton(name),
            renamed_at=timezone.now(),
        )
    except IntegrityError:
        User.objects.check_free(name, owner=user)  # Someone took it since it was checked.
        raise


def set_private(*, user: User, private: bool) -> bool:
    return _change(user, User.objects.exclude(private=private), private=private)


@transaction.atomic
def suspend(*, user: User, until: datetime | None, reason: str) -> bool:
    """Suspend until a time, or for good with None. Return False if that is so already."""
    until = until or FOR_GOOD
    if until <= timezone.now():
        raise ValidationError("A suspension must end in the future.")
    terms = {"suspended_until": until, "suspension_reason": reason.strip()}
    changed = _change(user, User.objects.exclude(**terms), **terms)
    if changed:
        _close_on_commit(Visitor(user.pk).key, Close.SUSPENDED)
    return changed


def lift(*, user: User, only_if_over: bool = False) -> bool:
    """End a suspension. Return False if there was none, so two at once count once."""
    among = User.objects.filter(suspended_until__lte=timezone.now() if only_if_over else FOR_GOOD)
    return _change(user, among, suspended_until=None, suspension_reason="")


@transaction.atomic
def delete_account(*, user: User) -> None:
    player = Player.objects.select_for_update().filter(user=user).first()
    if player is not None:  # Or else a second click, which the first has answered.
        _delete(player)
        User.objects.filter(pk=user.pk).delete()


@transaction.atomic
def purge_guest(*, player_id: int, idle_since: datetime) -> bool:
    """Delete a guest, unless they have come back or signed up meanwhile."""
    idle = Player.objects.filter(pk=player_id, user=None, last_seen__lt=idle_since)
    player = idle.select_for_update(of=["self"]).first()
    if player is not None:
        _delete(player)
    return player is not None


def _delete(player: Player) -> None:
    for hook in hooks.delete_hooks:
        hook(player=player)
    _close_on_commit(player.key, Close.SIGNED_OUT)
    player.delete()


@transaction.atomic
def _change(user: User, among: models.QuerySet[User], **values: Any) -> bool:
    """Update the user if they are `among` those who need it, and then tell the other apps."""
    # The player before the user, as in a deletion or a moderator's action.
    Player.objects.select_for_update(no_key=True).filter(user=user).exists()
    if not among.filter(pk=user.pk).update(**values):
        return False
    player = Player.objects.select_related("user").get(user=user)
    for hook in hooks.change_hooks:
        hook(player=player)
    for field, value in values.items():
        setattr(user, field, value)
    return True


def _locked_player(visitor: Visitor) -> Player:
    # NO KEY UPDATE, so that the player's games can go on being written meanwhile.
    players = Player.objects.select_related("user").select_for_update(of=["self"], no_key=True)
    return players.get(pk=ensure_player(visitor).pk)


def _close_on_commit(key: str, code: Close) -> None:
    transaction.on_commit(lambda: close_sockets(key, code))
