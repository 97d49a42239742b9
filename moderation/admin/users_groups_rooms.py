"""Accounts, groups and rooms."""

from django.contrib import admin
from django.db.models import Q
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

from accounts.models import User
from accounts.names.lookalikes import name_key
from core.refusals import Refusal
from moderation.admin import actions, roster
from moderation.admin.account_actions import DELETE, ON_ACCOUNTS, answer_repeated_deletion
from moderation.admin.base import ModerationAdmin
from moderation.admin.lists import choice_filter, players_named, tournament_filter
from rooms.codes import read_code
from rooms.models import Room
from stats.models import Group


@admin.register(User)
class UserAdmin(ModerationAdmin):
    moderator_actions = (*actions.ON_PLAYERS, actions.APPOINT, actions.DISMISS, *ON_ACCOUNTS)
    list_display = ("username", "role", "suspended", "date_joined", "last_login")
    list_filter = (
        choice_filter(
            "kind",
            {
                "new": ("Has not signed in yet", Q(last_login=None, is_bot=False)),
                "suspended": ("Suspended", Q(suspended_until__gt=Now())),
                "staff": ("Moderators and administrators", Q(is_staff=True)),
            },
        ),
        tournament_filter("player__tournament_entries__tournament"),
    )
    search_help_text = "The start of a name, or *part of one. Administrators can give an email too."
    ordering = ("-pk",)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("roster/", view(roster.add_accounts), name="accounts_user_roster"),
            path("roster/sheet/", view(roster.sheet), name="accounts_user_sheet"),
            *super().get_urls(),
        ]

    def act_view(self, request: HttpRequest, key: str) -> HttpResponse:
        repeat = answer_repeated_deletion(request) if key == DELETE.key else None
        return repeat or super().act_view(request, key)

    def matching(self, request: HttpRequest, term: str) -> Q:
        if "@" in term and getattr(request.user, "is_superuser", False):
            return Q(email__iexact=term)
        if term.startswith("*"):
            return Q(name_key__contains=name_key(term.strip("*")))
        return Q(name_key__startswith=name_key(term))

    def role(self, user: User) -> str:
        if user.is_staff:
            return "Administrator" if user.is_superuser else "Moderator"
        return "Demo player" if user.is_bot else "Player"

    def suspended(self, user: User) -> object:
        if not user.is_suspended:
            return None
        return "For good" if user.suspended_for_good else user.suspended_until


@admin.register(Group)
class GroupAdmin(ModerationAdmin):
    moderator_actions = (actions.RENAME,)
    list_display = ("name", "owner", "created_at")
    list_select_related = ("owner__user",)
    search_help_text = "Part of a group's name, or its owner's name"
    ordering = ("-created_at",)

    def matching(self, request: HttpRequest, term: str) -> Q:
        return Q(name__icontains=term) | Q(owner__in=players_named(term))


@admin.register(Room)
class RoomAdmin(ModerationAdmin):
    moderator_actions = (actions.RENAME, actions.CLOSE_ROOM)
    list_display = ("name", "kind", "access", "creator", "created_at", "closed_at")
    list_select_related = ("creator__user",)
    list_filter = (
        choice_filter(
            "state",
            {"open": ("Open", Q(closed_at=None)), "closed": ("Closed", ~Q(closed_at=None))},
            default="open",
        ),
    )
    search_help_text = "Part of a room's name, its code, or its creator's name"
    ordering = ("-pk",)

    def matching(self, request: HttpRequest, term: str) -> Q:
        named = Q(name__icontains=term) | Q(creator__in=players_named(term))
        try:
            return named | Q(code=read_code(term))
        except Refusal:
            return named
