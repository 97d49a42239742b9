"""Games being played now, and the page that follows one."""

from datetime import timedelta
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Player, not_suspended
from accounts.visitors import player_of
from core.clock import row_now
from games.models import Game, Outcome
from games.modes import MODES
from games.services import ms_since_start
from games.views.access import visible_game
from games.visibility import Sight, sight
from rooms.spectating.viewer_counts import viewer_counts

# A player's heartbeat is stored every few seconds.
LIVE_WITHIN = timedelta(seconds=15)
MOST_CONSIDERED = 200
MOST_LISTED = 40


def _live_games() -> QuerySet[Game]:
    listed = [key for key, mode in MODES.items() if mode.listed_to_watch]
    live = Game.objects.filter(status=Outcome.PLAYING, seen_at__gt=row_now() - LIVE_WITHIN)
    live = live.filter(not_suspended("player__user"), mode__in=listed)
    live = live.exclude(player__user__private=True)
    return live.select_related("player__user", "daily").order_by("-started_at")


def _listed(viewer: Player | None) -> list[dict[str, object]]:
    games = list(_live_games()[:MOST_CONSIDERED])
    counts = viewer_counts(game.pk for game in games)
    games.sort(key=lambda game: (-counts.get(game.pk, 0), -game.mines))
    rows: list[dict[str, object]] = []
    for game in games:
        if len(rows) < MOST_LISTED and sight(viewer, game) > Sight.NOTHING:
            rows.append(
                {
                    "game": game,
                    "names": game.rules.names(game).values(),
                    "viewers": counts.get(game.pk, 0),
                    "minutes": ms_since_start(game, game.now()) // 60_000,
                }
            )
    return rows


@never_cache
@require_safe
def games_now(request: HttpRequest) -> HttpResponse:
    template = (
        "rooms/_games_now.html" if "HX-Request" in request.headers else "rooms/games_now.html"
    )
    return render(request, template, {"rows": _listed(player_of(request))})


@never_cache
@require_safe
def watch(request: HttpRequest, game_id: UUID) -> HttpResponse:
    game, _ = visible_game(request, game_id, needs=Sight.FIELD)
    names = game.rules.names(game)
    config = {
        "width": game.width,
        "height": game.height,
        "mines": game.mines,
        "game": str(game.pk),
        "watch": True,
        "names": [names.get(seat, "") for seat in range(max(names, default=0) + 1)],
    }
    context = {"game": game, "names": names.values(), "config": config}
    return render(request, "rooms/watch.html", context)


@never_cache
@require_safe
def next_game(request: HttpRequest, game_id: UUID) -> HttpResponse:
    """Offer the latest game of the same player, or co-op room, while it runs.

    204 while the page's offer, which is the game that is `shown` or none, still holds.
    """
    game, _ = visible_game(request, game_id, needs=Sight.NOTHING)
    viewer = player_of(request)
    later = _live_games().filter(started_at__gt=game.started_at)
    if game.player:
        later = later.filter(player=game.player)
    else:
        later = later.filter(entrants__round__room__rounds__entrants__game=game)
    following = later.first()
    if following and Sight.NOTHING in (sight(viewer, game), sight(viewer, following)):
        following = None
    if request.GET.get("shown", "") == (str(following.pk) if following else ""):
        return HttpResponse(status=204)
    return render(request, "rooms/_next_game.html", {"game": game, "following": following})
