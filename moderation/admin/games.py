"""Games, Daily results and Daily boards. No list shows anything that follows from a layout."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from games import days
from games.engine import parse_level
from games.models import LEVEL_CHOICES, DailyBoard, Game, Outcome, Standing
from games.modes import MODES, private_modes
from moderation.admin import actions
from moderation.admin.base import ModerationAdmin
from moderation.admin.lists import date_in, field_filter, ids_in, players_named, tournament_filter
from moderation.models import DailyResult
from moderation.subjects import game_kind, seconds

LEVEL = field_filter("level", LEVEL_CHOICES)
STANDING = field_filter("standing", Standing.choices)
OUTCOME = field_filter("outcome", Outcome.choices, "status")


@admin.register(Game)
class GameAdmin(ModerationAdmin):
    moderator_actions = (*actions.ON_RESULTS, *actions.ON_PLAYERS)
    list_display = ("what", "who", "outcome", "time", "state", "started")
    list_filter: ClassVar[Any] = (
        *(STANDING, OUTCOME, LEVEL),
        field_filter(
            "mode", [(key, mode.label) for key, mode in MODES.items() if not mode.private]
        ),
        tournament_filter("tournament_attempt__entrant__tournament"),
    )
    search_help_text = "A player's name or its start, a game's id or address, or a date: 2027-01-31"
    ordering = ("-started_at",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        games = super().get_queryset(request).exclude(mode__in=private_modes())
        # Joins would be planned for all the matching rows, where these fetch one page's worth.
        return games.prefetch_related("player__user", "daily")

    def matching(self, request: HttpRequest, term: str) -> Q:
        if day := date_in(term):
            return Q(started_at__gte=days.day_starts(day), started_at__lt=days.day_ends(day))
        ids = ids_in(term)
        return Q(player__in=players_named(term)) | (Q(pk__range=ids) if ids else Q())

    @admin.display(description="game")
    def what(self, game: Game) -> str:
        return game_kind(game)

    @admin.display(description="player")
    def who(self, game: Game) -> str | None:
        return game.player.name if game.player else None

    def outcome(self, game: Game) -> str:
        return f"{game.get_status_display()}{', hinted' if game.hints else ''}"

    def time(self, game: Game) -> str:
        return seconds(game.ranked_ms)

    @admin.display(description="standing")
    def state(self, game: Game) -> str:
        return game.get_standing_display()

    def started(self, game: Game) -> datetime:
        return game.started_at


@admin.register(DailyResult)
class DailyResultAdmin(GameAdmin):
    list_filter = (STANDING, OUTCOME, LEVEL)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Game]:
        return super().get_queryset(request).filter(attempt=1)

    def get_ordering(self, request: HttpRequest) -> Sequence[str]:  # type: ignore[override]
        """One day's results come as its leaderboard does: the wins first, the fastest on top."""
        one_day = date_in(request.GET.get("q", "").strip())
        return ("-status", "ranked_ms") if one_day else ("-started_at",)

    def matching(self, request: HttpRequest, term: str) -> Q:
        if day := date_in(term):
            return Q(daily__in=list(DailyBoard.objects.filter(date=day)))
        return super().matching(request, term)


@admin.register(DailyBoard)
class DailyBoardAdmin(ModerationAdmin):
    moderator_actions = (actions.VOID, actions.UNVOID)
    list_display = ("date", "level", "ranking")
    list_filter = (field_filter("level", LEVEL_CHOICES[:-1]),)
    search_help_text = "A date, like 2027-01-31, or a level"
    ordering = ("-date", "level")

    def get_queryset(self, request: HttpRequest) -> QuerySet[DailyBoard]:
        return super().get_queryset(request).filter(date__lte=days.today())  # Not tomorrow's.

    def matching(self, request: HttpRequest, term: str) -> Q:
        try:
            return Q(level=parse_level(term).key)
        except ValueError:
            return Q(date=date_in(term))

    def ranking(self, daily: DailyBoard) -> str:
        if daily.voided:
            return "Void"
        return "Closed" if daily.date <= days.latest_closed_day() else "Open"
