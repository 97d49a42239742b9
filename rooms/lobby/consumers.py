"""The lobby's list of open rooms, read and drawn once for every page on this worker."""

from django.db.models import Count, Exists, OuterRef, Q
from django.template.loader import render_to_string

from accounts.consumers import VisitorConsumer
from core.offload import pools
from core.realtime.frames import encode
from games.engine import LEVELS
from rooms.models import Access, Room, Round

MOST_LISTED = 50
REFRESH_SECONDS = 1


def listing() -> dict[str, object]:
    """Return the open rooms that somebody is in, and the levels at which somebody waits."""
    rooms = Room.objects.filter(closed_at=None).annotate(
        players=Count("members", filter=Q(members__present=True)),
        racing=Exists(Round.objects.filter(room=OuterRef("pk"), ended_at=None)),
    )
    occupied = rooms.filter(players__gt=0)
    seeking = set(occupied.filter(seeking=True).values_list("level", flat=True))
    listed = occupied.filter(access=Access.OPEN).order_by("racing", "-players", "pk")
    return {
        "rooms": list(listed[:MOST_LISTED]),
        "seeking": [level for level in LEVELS.values() if level.key in seeking],
    }


def _draw() -> str:
    return encode({"type": "lobby", "html": render_to_string("rooms/_open_rooms.html", listing())})


class LobbyConsumer(VisitorConsumer):
    told = ""

    async def opened(self) -> None:
        await super().opened()
        _sockets.add(self)

    async def closed(self) -> None:
        _sockets.discard(self)


_sockets: set[LobbyConsumer] = set()


async def refresh() -> None:
    """Reading each second needs no broadcast, so there is none to lose."""
    if _sockets:
        text = await pools.feeds.run(_draw)
        for socket in _sockets:
            if socket.told != text:
                socket.told = text
                socket.post(text)
