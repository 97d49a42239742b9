"""A tournament's open pages share a feed. docs/protocol.md lists its messages."""

import hashlib
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from django.template.loader import render_to_string

from core.broadcast import Message
from core.offload import pools
from core.realtime.feeds import Feed
from core.realtime.frames import encode
from stats.leaderboards.keys import EVERY_BOARD
from tournaments import prompts
from tournaments.access import group_viewers
from tournaments.models import Tournament
from tournaments.standings import Row, Standings, read_standings

if TYPE_CHECKING:
    from tournaments.live.consumers import TournamentConsumer

ROWS_ON_THE_PAGE = 20


@dataclass(frozen=True)
class Drawing:
    """What one refresh has found. A tournament that has gone has no viewers."""

    shared: tuple[str, ...] = ()
    """Encoded messages that every socket gets, each only when it changes."""
    own: dict[int, str] = field(default_factory=dict)
    """By player. They are encoded in the helper, which leaves the worker only the sending."""
    viewers: set[int] | None = None


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]


def describe(tournament: Tournament, standings: Standings) -> Message:
    """`version` changes with anything that the organiser or a moderator can edit."""
    plan = (tournament.name, tournament.format, tournament.style, tournament.counts)
    return {
        "type": "tournament",
        "name": tournament.name,
        "state": tournament.state,
        "starts_at": tournament.starts_at.isoformat(),
        "ends_at": tournament.ends_at.isoformat(),
        "provisional": standings.provisional,
        "version": _digest(plan, tournament.starts_at, tournament.ends_at),
    }


def own_entry(row: Row, standings: Standings) -> Message:
    """It has `placed`, so that a win below the leading rows does not send those again."""
    figures = ("player_id", "place", "wins", "time_ms", "cells")
    return {name: getattr(row, name) for name in figures} | {"placed": standings.placed}


def own_message(entry: Message | None) -> str:
    return encode({"type": "own", "entry": entry})


def draw(tournament_id: int, viewer_ids: frozenset[int]) -> Drawing:
    if (tournament := Tournament.objects.filter(pk=tournament_id).first()) is None:
        return Drawing(viewers=set())
    standings = read_standings(tournament, limit=ROWS_ON_THE_PAGE, own=viewer_ids)
    context = {"tournament": tournament, "standings": standings}
    html = render_to_string("tournaments/page/_standings.html", context).strip()
    table = {"type": "standings", "html": html, "entrants": standings.entrants}
    own = {player: own_entry(row, standings) for player, row in standings.own.items()}
    return Drawing(
        shared=(encode(describe(tournament, standings)), encode(table)),
        own={player: own_message(entry) for player, entry in own.items()},
        viewers=group_viewers(tournament),
    )


class TournamentFeed(Feed["TournamentConsumer"]):
    longest_gap_seconds = 0.25
    _open: ClassVar[dict[tuple[type, int], "TournamentFeed"]] = {}

    def __init__(self, tournament_id: int) -> None:
        self.tournament_id = tournament_id
        self._drawing = Drawing()
        super().__init__(f"tournament {tournament_id}", self.topics())

    @classmethod
    def of(cls, tournament_id: int) -> "TournamentFeed":
        if (cls, tournament_id) not in cls._open:
            cls._open[cls, tournament_id] = cls(tournament_id)
        return cls._open[cls, tournament_id]

    def closed(self) -> None:
        del self._open[type(self), self.tournament_id]

    def topics(self) -> list[str]:
        return [prompts.standings_topic(self.tournament_id), EVERY_BOARD]

    def concerns(self, message: Message) -> bool:
        """Leaderboards' prompts matter only where someone may have left the group."""
        viewers = self._drawing.viewers
        return "group" not in message or (viewers is not None and message["player"] in viewers)

    async def draw(self, viewer_ids: frozenset[int]) -> Drawing:
        return await pools.feeds.run(draw, self.tournament_id, viewer_ids)

    async def read(self, sockets: list["TournamentConsumer"]) -> None:
        viewer_ids = frozenset(each.player_id for each in sockets if each.player_id)
        self._drawing = await self.draw(viewer_ids)

    def show(self, socket: "TournamentConsumer") -> None:
        socket.show(self._drawing)
