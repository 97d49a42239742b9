"""Following players, and groups."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from accounts.models import Player
from accounts.redirects import return_path
from core.refusals import Refusal
from games.engine import LEVELS
from stats.daily.months import Month
from stats.daily.sharing import absolute_url
from stats.groups import follows, services
from stats.groups.points import BEST_DAYS, POINTS, monthly_standing
from stats.leaderboards.filters import NOT_A_MEMBER, Choice
from stats.leaderboards.keys import Kind
from stats.leaderboards.tables import live_table
from stats.leaderboards.views import LEVEL_NAMES, reset_context
from stats.models import LONGEST_GROUP_NAME, Group
from stats.query_params import month_of
from stats.view_helpers import View, account_of, options_of, page, player_named, tabs


def action(view: Callable[..., str | None]) -> View:
    """Take a signed-in player's form, and send them on, or back with what went wrong."""

    @require_POST
    @wraps(view)
    def handled(request: HttpRequest, **parts: Any) -> HttpResponse:
        back = return_path(request) or reverse("stats:groups")
        if (player := account_of(request)) is None:
            return redirect_to_login(back)
        try:
            return redirect(view(request, player, **parts) or back)
        except (ValidationError, Refusal) as error:
            messages.error(request, error.message)
            return redirect(back)

    return handled


@page
def home(request: HttpRequest) -> HttpResponse:
    player = account_of(request)
    context = {
        "groups": services.groups_of(player),
        "followed": follows.followed_by(player) if player else (),
        "longest_name": LONGEST_GROUP_NAME,
        "draft": request.session.pop("group_name", "") if player else "",
    }
    return render(request, "stats/groups/groups.html", context)


@action
def follow(request: HttpRequest, player: Player) -> None:
    follows.follow(follower=player, followed=player_named(request.POST.get("name", "")))


@action
def unfollow(request: HttpRequest, player: Player) -> None:
    follows.unfollow(follower=player, followed=player_named(request.POST.get("name", "")))


@action
def create(request: HttpRequest, player: Player) -> str:
    name = request.POST.get("name", "")
    try:
        return services.create_group(owner=player, name=name).get_absolute_url()
    except ValidationError:
        request.session["group_name"] = name[: 4 * LONGEST_GROUP_NAME]
        raise


@page
def group(request: HttpRequest, group_id: UUID) -> HttpResponse:
    player, options = account_of(request), options_of(request)
    if player is None:
        raise Refusal("forbidden", "Sign in to see your groups.")
    found = services.groups_of(player).filter(pk=group_id).first()
    if found is None:
        raise Refusal("not_found", NOT_A_MEMBER)
    choice = Choice.read(Kind.DAILY, options | {"among": str(found.pk)})
    month = Month(month_of(options))
    joined = Player.objects.filter(memberships__group=found).order_by("memberships__joined_at")
    members = list(joined.select_related("user"))

    def at_level(level: str) -> str:
        return f"?level={level}" + (f"&month={month.key}" if "month" in options else "")

    context = {
        **live_table(choice, player.pk),
        **reset_context(),
        "group": found,
        "owns": found.owner_id == player.pk,
        "members": members,
        "invite_url": absolute_url(request, reverse("stats:invitation", args=[found.invite])),
        "filters": {"Level": tabs(LEVEL_NAMES, choice.board.level, at_level)},
        "month": month,
        "lines": monthly_standing(members, month, LEVELS),
        "points": POINTS,
        "best_days": BEST_DAYS,
        "longest_name": LONGEST_GROUP_NAME,
    }
    return render(request, "stats/groups/group.html", context)


def _invited_to(code: str) -> Group:
    code = code.strip().lower()
    if found := code.isalnum() and Group.objects.filter(invite=code).first():
        return found
    raise Refusal("not_found", "This invitation is no longer valid. Ask for a new link.")


@page
def invitation(request: HttpRequest, code: str) -> HttpResponse:
    found = _invited_to(code)
    if services.groups_of(account_of(request)).filter(pk=found.pk).exists():
        return redirect(found)
    context = {"group": found, "size": found.memberships.count()}
    return render(request, "stats/groups/invitation.html", context)


@action
def join(request: HttpRequest, player: Player, code: str) -> str:
    found = _invited_to(code)
    services.join_group(group=found, player=player)
    return found.get_absolute_url()


def _already_out(request: HttpRequest) -> str:
    """Answer a second Leave or Delete, which finds that the first has done the work."""
    messages.info(request, "You are no longer in that group.")
    return reverse("stats:groups")


@action
def leave(request: HttpRequest, player: Player, group_id: UUID) -> str:
    if (found := services.groups_of(player).filter(pk=group_id).first()) is None:
        return _already_out(request)
    services.leave_group(group=found, player=player)
    messages.info(request, f"You have left {found.name}.")
    return reverse("stats:groups")


@action
def manage(request: HttpRequest, player: Player, group_id: UUID, verb: str) -> str:
    if (found := services.groups_of(player).filter(pk=group_id).first()) is None:
        if verb == "delete":
            return _already_out(request)
        raise Http404
    if found.owner_id != player.pk:
        raise PermissionDenied("Only the group's owner can do that.")
    name = request.POST.get("name", "")
    if verb == "rename":
        services.rename_group(group=found, name=name)
    elif verb == "reset":
        services.reset_invite(group=found)
        messages.success(request, "The group has a new link, and the old one no longer works.")
    elif verb == "remove":
        services.leave_group(group=found, player=player_named(name))
        messages.success(request, f"{name} has been removed. Reset the link to keep them out.")
    elif verb == "delete":
        services.delete_group(group=found)
        messages.success(request, f"{found.name} has been deleted.")
        return reverse("stats:groups")
    else:
        raise Http404
    return found.get_absolute_url()
