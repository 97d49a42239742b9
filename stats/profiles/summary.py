"""A player's statistics as plain data, for the API and for their own export."""

from typing import Any

from accounts.models import Player
from games.models import LEVEL_CHOICES
from stats.daily.streaks import streak_of
from stats.expedition.platforms import stair_of, stars_on
from stats.leaderboards.queries import game_url
from stats.models import Totals

_FIGURES = ("started", "won", "share_won", "average_ms", "streak", "best_streak", "record_ms")


def totals_of(player: Player) -> list[Totals]:
    levels = [key for key, _ in LEVEL_CHOICES]
    return sorted(player.totals.all(), key=lambda t: (t.mode, t.style, levels.index(t.level)))


def summary_of(player: Player) -> dict[str, Any]:
    streak, stair = streak_of(player), stair_of(player)
    return {
        "statistics": [
            {
                **{name: getattr(totals, name) for name in ("mode", "level", "style", *_FIGURES)},
                "record_game": totals.record_game_id and game_url(totals.record_game_id),
            }
            for totals in totals_of(player)
        ],
        "daily_streak": {"current": streak.current, "best": streak.best},
        "expedition": {
            "stars": stars_on(stair),
            "platforms": [
                {"platform": step.number, "star": step.best.star, "best_ms": step.best.best_ms}
                for step in stair
                if step.best
            ],
        },
    }
