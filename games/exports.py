"""Games in a player's export, as JSON and as a table."""

from collections.abc import Iterator
from typing import Any

from accounts import hooks
from accounts.models import Player
from games.models import Game
from games.visibility import layout_is_released, seat_of, secret_dailies

EXPORTED = (
    *("id", "mode", "level", "style", "width", "height", "mines", "practice", "platform"),
    *("attempt", "started_at", "ended_at", "status", "standing"),
    *("time_ms", "ranked_ms", "hints", "clicks"),
)
EXPORTED_SECRETS = ("three_bv", "solved_three_bv")


def _summary(game: Game, *, released: bool, withheld: bool) -> dict[str, Any]:
    return {
        **{name: getattr(game, name) for name in EXPORTED},
        "clicks": None if withheld else game.own_clicks,
        "daily": game.daily.date if game.daily else None,
        **{name: getattr(game, name) if released else None for name in EXPORTED_SECRETS},
        "no_flags": game.no_flags,
    }


def _history(player: Player, reader: Player | None) -> Iterator[tuple[Game, bool, bool]]:
    """Yield each game, whether its mines may be shown, and whether even its moves may not."""
    secret = secret_dailies(reader) if reader else []
    for game in player.games.select_related("daily").order_by("started_at"):
        released = layout_is_released(game)
        withheld = reader is not None and (not released or game.daily in secret)
        yield game, released and not withheld, withheld


def _log(game: Game) -> list[list[object]]:
    return [[e.at, e.kind.name.lower(), e.x, e.y] for e in game.entries()]


def _may_keep_log(player: Player, game: Game) -> bool:
    return game.rules.exports_secret_log and seat_of(player, game) is not None


def export_games(player: Player, reader: Player | None = None) -> list[dict[str, Any]]:
    """A log shows safe cells, so a secret board's goes only to someone who played it.

    `reader` is whoever takes the export for the player, and must learn no board from it.
    """
    return [
        {
            **_summary(game, released=released, withheld=withheld),
            "board": game.board.to_text() if released else None,
            "log": _log(game)
            if released or (not withheld and _may_keep_log(player, game))
            else None,
        }
        for game, released, withheld in _history(player, reader)
    ]


def games_table(player: Player, reader: Player | None = None) -> hooks.Table:
    rows = [
        list(_summary(game, released=released, withheld=withheld).values())
        for game, released, withheld in _history(player, reader)
    ]
    return (*EXPORTED, "daily", *EXPORTED_SECRETS, "no_flags"), rows


hooks.exporter("games", export_games)
hooks.games_table(games_table)
