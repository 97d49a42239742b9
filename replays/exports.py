"""Shared and imported boards in a player's export."""

from typing import Any

from accounts import hooks
from accounts.models import Player


def export_links(player: Player) -> list[dict[str, Any]]:
    return [
        {
            "address": link.get_absolute_url(),
            "game": link.game_id,
            "created_at": link.created_at,
            "expires_at": link.expires_at,
            "board": link.board.to_text(),
        }
        for link in player.linked_boards.order_by("created_at")
    ]


hooks.exporter("boards", export_links)
