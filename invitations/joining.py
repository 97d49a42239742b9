"""Joining an invitation's group."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from accounts.models import User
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
