"""The queue, and the audit log."""

from collections.abc import Sequence
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.db.models import F, Func, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.template.defaultfilters import linebreaksbr, pluralize

from accounts.models import User
from accounts.names.lookalikes import name_key
from accounts.visitors import player_of
from games import days
from games.models import Standing
from moderation.admin import actions
from moderation.admin.base import ModerationAdmin
from moderation.admin.detail import reason_for
from moderation.admin.lists import (
    ReadOnlyList,
    choice_filter,
    date_in,
    field_filter,
    ids_in,
    players_named,
)
from moderation.models import Act, AuditRecord, Case, Report, Topic
from moderation.subjects import waited


def _about(term: str) -> Q:
    ids = ids_in(term)
    return Q(player__in=players_named(term)) | (Q(game__pk__range=ids) if ids else Q())


@admin.register(Case)
class CaseAdmin(ModerationAdmin):
    moderator_actions = (*actions.ON_RESULTS, *actions.ON_PLAYERS, actions.CLOSE_ROOM)
    list_filter = (
        choice_filter(
            "state",
            {"open": ("Waiting", Q(closed_at=None)), "closed": ("Decided", ~Q(closed_at=None))},
            default="open",
        ),
        field_filter("topic", Topic.choices),
    )
    search_help_text = "A player's name or its start, or a game's id or address"

    def get_list_display(self, request: HttpRequest) -> tuple[str, ...]:
        decided = request.GET.get("state") == "closed"
        last = ("decision", "closed_at") if decided else ("raised_by", "waiting")
        return ("what", "who", *last)

    def get_ordering(self, request: HttpRequest) -> Sequence[str]:  # type: ignore[override]
        return ("-closed_at",) if request.GET.get("state") == "closed" else ("opened_at", "pk")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        reports = Report.objects.filter(case=OuterRef("pk"), made_at__gte=OuterRef("opened_at"))
        count = Subquery(reports.values(count=Func(F("pk"), function="COUNT")))
        cases = super().get_queryset(request).prefetch_related("player__user", "game")
        return cases.annotate(new_reports=count)  # type: ignore[no-any-return]

    def matching(self, request: HttpRequest, term: str) -> Q:
        return _about(term)

    @admin.display(description="case")
    def what(self, case: Case) -> str:
        return case.title if case.game else f"{case.get_topic_display()}: {case.title}"

    @admin.display(description="player")
    def who(self, case: Case) -> str | None:
        return case.player.name if case.player else None

    def raised_by(self, case: Any) -> str:
        causes = {
            "Fair-play hold": case.game and case.game.standing == Standing.HELD,
            f"{case.new_reports} report{pluralize(case.new_reports)}": case.new_reports,
            "Appeal": case.appealed_at and case.appealed_at >= case.opened_at,
        }
        return " · ".join(cause for cause, applies in causes.items() if applies)

    def waiting(self, case: Case) -> str:
        return waited(case.opened_at)


@admin.register(AuditRecord)
class AuditAdmin(ReadOnlyList):
    list_filter = (field_filter("action", Act.choices, "act"),)
    list_display_links = None
    actions = None
    search_help_text = (
        "A player's name, past or present, a moderator's, a game's id or address, or a date"
    )
    ordering = ("-at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[AuditRecord]:
        return super().get_queryset(request).prefetch_related("game__player__user", "game__daily")

    def get_list_display(self, request: HttpRequest) -> Any:
        def reason(record: AuditRecord) -> str:
            return linebreaksbr(reason_for(player_of(request), record))

        return ("at", "moderator_name", "act", "player_name", "title", "detail", reason)

    def matching(self, request: HttpRequest, term: str) -> Q:
        if day := date_in(term):
            return Q(at__gte=days.day_starts(day), at__lt=days.day_ends(day))
        moderators = list(User.objects.named(term))
        return _about(term) | Q(player_key=name_key(term)) | Q(moderator__in=moderators)

    def change_view(self, request: HttpRequest, *_: Any, **__: Any) -> Any:
        raise PermissionDenied("An audit record cannot be changed. The list shows all of it.")
