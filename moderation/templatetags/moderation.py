"""What moderation adds to other apps' pages."""

from collections.abc import Mapping
from typing import Any

from django import template
from django.db.models import Exists, OuterRef

from accounts.models import Player
from accounts.visitors import player_of
from games.models import Game, Standing
from games.modes import MODES
from moderation import cases, fairplay_checks, subjects
from stats.models import Totals
from tournaments.series.services import default_is_on

register = template.Library()

TONES: dict[str, str] = {Standing.COUNTED: "success", Standing.HELD: "warning"}

register.filter("seconds", subjects.seconds)
register.filter("waited", subjects.waited)
register.filter("game_kind", subjects.game_kind)
register.simple_tag(default_is_on, name="weekly_tournament_is_on")


@register.filter
def standing_tone(standing: str) -> str:
    return TONES.get(standing, "error")


@register.filter
def totals_title(totals: Totals) -> str:
    mode = MODES[totals.mode]
    return f"{totals.get_level_display()} {totals.style if mode.has_best_times else mode.label}"


def _viewer(context: template.Context) -> Player | None:
    request = context.get("request")
    return player_of(request) if request and hasattr(request, "user") else None


@register.simple_tag(takes_context=True)
def is_own(context: template.Context, game: Game) -> bool:
    return game.player_id is not None and game.player_id == getattr(_viewer(context), "pk", None)


@register.simple_tag(takes_context=True)
def may_report(context: template.Context, thing: Any) -> bool:
    return bool(thing) and cases.why_not_reportable(thing, _viewer(context)) is None


@register.simple_tag
def review_state(game: Game) -> Mapping[str, object]:
    """Return a game's `standing` now, and whether it is `waiting` for its check.

    One query reads both, since a hold may have been committed since the view read `game`.
    """
    as_read = {"standing": game.standing, "waiting": False}
    if not game.won:
        return as_read
    waiting = Exists(fairplay_checks.waiting().filter(game=OuterRef("pk")))
    return Game.objects.filter(pk=game.pk).values("standing", waiting=waiting).first() or as_read
