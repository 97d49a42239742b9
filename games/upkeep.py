"""What happens to games when their player changes, and when nobody comes back to them."""

from datetime import timedelta
from typing import Any

from django.db.models import Max

from accounts import hooks
from accounts.models import Player
from core.clock import row_now
from core.jobs import periodic
from games import days, services
from games.engine import LEVELS
from games.models import Game, Outcome
from games.modes.daily import lay_board
from games.selectors import running_games
from games.visibility import layout_is_released

LEFT_FOR = timedelta(weeks=1)

EXPORTED = (
    *("id", "mode", "level", "style", "width", "height", "mines", "practice", "platform"),
    *("attempt", "started_at", "ended_at", "status", "standing"),
    *("time_ms", "ranked_ms", "hints", "clicks"),
)
EXPORTED_SECRETS = ("three_bv", "solved_three_bv")


@periodic("expire-games", seconds=600)
def expire_games() -> None:
    unheard = Game.objects.filter(status=Outcome.PLAYING, seen_at__lt=row_now() - LEFT_FOR)
    for game in unheard.annotate(last_entry_at=Max("moves__at", default=0)):
        if game.last_entry_at <= services.ms_since_start(game, game.now() - LEFT_FOR):
            services.abandon(game_id=game.pk)


@periodic("lay-dailies", seconds=600)
def lay_tomorrows_dailies() -> None:
    """So that the crowd at midnight waits for no solver."""
    for level in LEVELS.values():
        lay_board(days.today() + days.ONE_DAY, level)


@hooks.on_merge
def hand_games_over(*, guest: Player, into: Player) -> None:
    """Where both have a game running in one slot, the newer replaces the older."""
    held = {game.slot: game for game in running_games(into).exclude(slot="")}
    for game in running_games(guest).filter(slot__in=held):
        older = min(game, held[game.slot], key=lambda either: either.started_at)
        services.abandon(game_id=older.pk)
    Game.objects.filter(player=guest).update(player=into)


@hooks.on_change
@hooks.on_delete
def recheck_spectators(*, player: Player) -> None:
    for game_id in running_games(player).values_list("pk", flat=True):
        services.recheck_viewers(game_id=game_id)


def _summary(game: Game, *, released: bool) -> dict[str, Any]:
    return {
        **{name: getattr(game, name) for name in EXPORTED},
        "daily": game.daily.date if game.daily else None,
        **{name: getattr(game, name) if released else None for name in EXPORTED_SECRETS},
    }


def _history(player: Player) -> list[tuple[Game, bool]]:
    games = player.games.select_related("daily").order_by("started_at")
    return [(game, layout_is_released(game)) for game in games]


def export_games(player: Player) -> list[dict[str, Any]]:
    return [
        {
            **_summary(game, released=released),
            "board": game.board.to_text() if released else None,
            "log": [[e.at, e.kind.name.lower(), e.x, e.y] for e in game.entries()],
        }
        for game, released in _history(player)
    ]


def games_table(player: Player) -> hooks.Table:
    rows = [list(_summary(game, released=released).values()) for game, released in _history(player)]
    return (*EXPORTED, "daily", *EXPORTED_SECRETS), rows


hooks.exporter("games", export_games)
hooks.games_table(games_table)
