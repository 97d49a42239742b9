"""Shared and imported boards, and imported replays' files, in a player's export."""

from typing import Any

from accounts import hooks
from accounts.models import Player
from games.visibility import secret_dailies
from replays.models import ImportedFile


def export_links(player: Player, reader: Player | None = None) -> list[dict[str, Any]]:
    """A `reader` other than the player gets no board of a Daily that is a secret from them."""
    secret = [daily.board for daily in secret_dailies(reader)] if reader else []
    return [
        {
            "address": link.get_absolute_url(),
            "game": link.game_id,
            "created_at": link.created_at,
            "expires_at": link.expires_at,
            "board": link.board.to_text(),
        }
        for link in player.linked_boards.order_by("created_at")
        if link.board not in secret
    ]


def export_imported_files(player: Player) -> list[dict[str, Any]]:
    files = ImportedFile.objects.filter(game__player=player).order_by("imported_at")
    return [
        {"game": file.game_id, "sha256": file.digest, "imported_at": file.imported_at}
        for file in files
    ]


hooks.exporter("boards", export_links)
hooks.exporter("imported_files", export_imported_files)
