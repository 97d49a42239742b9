"""What happens to linked boards when their owner changes, and when nobody plays them.

Deleting a player deletes their links, their games and those games' reviews, by cascade.
"""

from typing import Any

from django.utils import timezone

from accounts import hooks
from accounts.models import Player
from core.jobs import periodic
from replays.models import LinkedBoard


@periodic("purge-imports", seconds=3600)
def purge_imports() -> None:
    LinkedBoard.objects.filter(expires_at__lt=timezone.now()).delete()


@hooks.on_merge
def hand_links_over(*, guest: Player, into: Player) -> None:
    guest.linked_boards.update(owner=into)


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
