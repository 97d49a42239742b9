"""Invitations' part in signing up."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from accounts import hooks
from accounts.models import User
from invitations import services
from stats.groups.services import join_group
from stats.models import Group


def join_and_say_so(request: HttpRequest, group: Group, user: User) -> bool:
    try:
        join_group(group=group, player=user.player)
    except ValidationError as error:
        messages.warning(request, f"You could not join {group.name}. {error.message}")
        return False
    messages.success(request, f"You have joined {group.name}.")
    return True


def let_in(request: HttpRequest, token: str, user: User) -> None:
    """A group that is full costs nobody their account."""
    if group := services.spend(token=token, user=user).group:
        join_and_say_so(request, group, user)


hooks.invitations(hooks.InvitationKeeper(check=services.live_invitation, spend=let_in))
