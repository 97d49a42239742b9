"""Invitations' part in signing up."""

from django.http import HttpRequest

from accounts import hooks
from accounts.models import User
from invitations import services
from invitations.joining import join_and_say_so


def let_in(request: HttpRequest, token: str, user: User) -> None:
    """A group that is full costs nobody their account."""
    if group := services.spend(token=token, user=user).group:
        join_and_say_so(request, group, user)


hooks.invitations(hooks.InvitationKeeper(check=services.live_invitation, spend=let_in))
