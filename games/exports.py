"""Games in a player's export, as JSON and as a table."""

from typing import Any

from accounts import hooks
from accounts.models import Player
from games.models import Game
from games.visibility import layout_is_released, seat_of

EXPORTED = (
    *("id", "mode", "level", "style", "width", "height", "mines", "practice", "platform"),
    *("attempt", "started_at", "ended_at", "status", "standing"),
    *("time_ms", "ranked_ms", "hints", "clicks"),
)
EXPORTED_SECRETS = ("three_bv", "solved_three_bv")


def _summary(game: Game, *, released: bool) -> dict[str, Any]:
    return {
        **{name: getattr(game, name) for name in EXPORTED},
        "clicks": game.own_clicks,
        "daily": game.daily.date if game.daily else None,
        **{name: getattr(game, name) if released else None for name in EXPORTED_SECRETS},
        "no_flags": game.no_flags,
    }


def _history(player: Player) -> list[tuple[Game, bool]]:
    games = player.games.select_related("daily").order_by("started_at")
    return [(game, layout_is_released(game)) for game in games]


def _log(game: Game) -> list[list[object]]:
    return [[e.at, e.kind.name.lower(), e.x, e.y] for e in game.entries()]


def export_games(player: Player) -> list[dict[str, Any]]:
    """A log shows safe cells, so a secret board's goes only to someone who played it."""
    return [
        {
            **_summary(game, released=released),
            "board": game.board.to_text() if released else None,
            "log": _log(game) if released or seat_of(player, game) is not None else None,
        }
        for game, released in _history(player)
    ]


def games_table(player: Player) -> hooks.Table:
    rows = [list(_summary(game, released=released).values()) for game, released in _history(player)]
    return (*EXPORTED, "daily", *EXPORTED_SECRETS, "no_flags"), rows


hooks.exporter("games", export_games)
hooks.games_table(games_table)
