"""What other apps' pages show of rooms."""

from typing import Any

from django import template
from django.db.models import Count, Q

from accounts.models import Player
from games.models import CUSTOM, Game
from rooms.models import Entrant, Kind, Rating
from rooms.races import under_way

register = template.Library()

RACES_ON_A_PROFILE = 10


@register.filter
def mode_and_board(game: Game) -> str:
    """Describe a game to a spectator, as in "Daily · Easy · No-guess"."""
    mode = "" if game.rules.has_best_times else game.rules.label
    if game.platform:
        board = f"Platform {game.platform}"
    elif game.level == CUSTOM:
        board = f"{game.width} × {game.height}, {game.mines} mines"
    else:
        board = game.get_level_display()
    return " · ".join(filter(None, (mode, board, game.get_style_display())))


@register.inclusion_tag("rooms/_race_notice.html", takes_context=True)
def race_notice(context: template.Context) -> dict[str, Any]:
    """An error page may be drawn without a request, or before it has a visitor."""
    request = context.get("request")
    if request is None or not hasattr(request, "visitor"):
        return {}
    route = request.resolver_match
    here = route.kwargs["code"] if route and route.view_name == "rooms:room" else ""
    return {"race": under_way.race_of(request, but=here), "here": here}


@register.simple_tag
def room_result(game: Game) -> dict[str, Any]:
    """Return a racer's own line, or every partner's."""
    entrants = Entrant.objects.filter(game=game).select_related("round", "player__user")
    lines = list(entrants.order_by("-opened", "seat"))
    played = lines[0].round if lines else None
    return {"round": played, "entrants": lines, "field": played and played.entrants.count()}


@register.simple_tag
def race_history(player: Player) -> dict[str, Any]:
    """It names no rival and no room, which may be private."""
    races = player.entries.filter(round__kind=Kind.RACE, place__isnull=False)
    won = Q(place=1, points__gt=0)
    of_people = races.exclude(round__entrants__bot_pace__gt="")
    latest = races.select_related("round").annotate(
        racers=Count("round__entrants"),
        bots=Count("round__entrants", filter=Q(round__entrants__bot_pace__gt="")),
    )
    return {
        **of_people.aggregate(races=Count("pk"), wins=Count("pk", filter=won)),
        "rating": Rating.objects.filter(player=player, races__gt=0).first(),
        "latest": list(latest.order_by("-round__starts_at")[:RACES_ON_A_PROFILE]),
    }
