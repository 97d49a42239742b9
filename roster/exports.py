"""A player's one-time link in their export, without its digests."""

from accounts import hooks
from accounts.models import Player
from roster.links import link_of
from roster.models import State


def export_link(player: Player) -> dict[str, object] | None:
    if player.user is None or (link := link_of(player.user)) is None:
        return None
    return {
        "kind": link.kind,
        "outstanding": link.state is State.LIVE,
        "made_at": link.made_at,
        "expires_at": link.expires_at,
        "used_at": link.used_at,
    }


hooks.exporter("sign_in_link", export_link)
