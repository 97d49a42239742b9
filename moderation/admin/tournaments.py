"""Tournaments. No page shows a code, since one that is private lets its reader in."""

from typing import Any, cast

from django.contrib import admin, messages
from django.db.models import F, Func, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseRedirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from accounts.models import User
from core.refusals import Refusal
from games.models import Standing
from moderation import tournaments
from moderation.admin import actions
from moderation.admin.base import ModerationAdmin
from moderation.admin.lists import choice_filter, field_filter, players_named
from tournaments.models import CODES, Attempt, Audience, Entrant, Format, Tournament

_STANDS = Q(cancelled=False, voided=False)
_HELD = Attempt.objects.filter(game__standing=Standing.HELD).values("entrant__tournament")
STATE = choice_filter(
    "state",
    {
        "running": ("Running", Q(_STANDS, closed_at=None, starts_at__lte=Now())),
        "upcoming": ("Upcoming", Q(_STANDS, closed_at=None, starts_at__gt=Now())),
        "finished": ("Finished", Q(_STANDS, closed_at__isnull=False)),
        "cancelled": ("Cancelled", Q(cancelled=True)),
        "void": ("Void", Q(voided=True)),
        "held": ("With held games", Q(pk__in=_HELD)),
    },
)


@admin.register(Tournament)
class TournamentAdmin(ModerationAdmin):
    moderator_actions = (actions.RENAME, actions.VOID_TOURNAMENT, actions.UNVOID_TOURNAMENT)
    list_display = ("name", "status", "format", "audience", "who", "entered", "starts_at")
    list_select_related = ("organiser__user", "group__owner__user")
    list_filter = (
        STATE,
        field_filter("format", Format.choices),
        field_filter("audience", Audience.choices),
    )
    search_help_text = "Part of a name, a tournament's or a series' code, or an organiser's name"
    ordering = ("-starts_at", "-pk")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.switch_default))
        return [path("weekly/", view, name="tournaments_tournament_weekly"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        entrants = Entrant.objects.filter(tournament=OuterRef("pk"))
        count = Subquery(entrants.values(count=Func(F("pk"), function="COUNT")))
        return super().get_queryset(request).annotate(entered=count)  # type: ignore[no-any-return]

    def matching(self, request: HttpRequest, term: str) -> Q:
        players = players_named(term)
        named = Q(name__icontains=term) | Q(organiser__in=players) | Q(group__owner__in=players)
        try:
            code = CODES.read(term)
        except Refusal:
            return named
        return named | Q(code=code) | Q(series__code=code)

    def switch_default(self, request: HttpRequest) -> HttpResponse:
        if (wanted := request.POST.get("switch", "").strip().lower()) not in ("on", "off"):
            return HttpResponseBadRequest("“switch” must be on or off. Nothing was changed.")
        tournaments.set_default(on=wanted == "on", by=cast(User, request.user))
        messages.success(request, f"Switched the site's weekly tournament {wanted}.")
        return HttpResponseRedirect(self._url("changelist"))

    @admin.display(description="state")
    def status(self, tournament: Tournament) -> str:
        return tournament.state.capitalize()

    @admin.display(description="organiser")
    def who(self, tournament: Tournament) -> str | None:
        organiser = tournament.run_by
        return organiser.name if organiser else None

    @admin.display(description="entrants")
    def entered(self, tournament: Any) -> int:
        return int(tournament.entered)
