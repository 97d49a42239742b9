"""Statistics, follows and groups in a player's export."""

from typing import Any

from accounts import hooks
from accounts.models import Player
from stats.daily.streaks import streak_of
from stats.groups import follows, services
from stats.profiles.summary import summary_of


def export_statistics(player: Player) -> dict[str, Any]:
    return {
        **summary_of(player),
        "streak_days": sorted(streak_of(player).days),
        "following": [followed.name for followed in follows.followed_by(player)],
        "groups": [
            {"name": group.name, "owner": group.owner_id == player.pk}
            for group in services.groups_of(player)
        ],
    }


hooks.exporter("statistics", export_statistics)
