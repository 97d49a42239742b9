"""Whose board the projector shows."""

from datetime import datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import OuterRef, Subquery
from django.utils import timezone

from games.models import Game, Move
from games.visibility import Sight, sight
from tournaments.models import State, Tournament
from tournaments.modes import slot_of
from tournaments.standings import Row

# After this long without a move, a player gives way to the next one who is playing.
IDLE_AFTER = timedelta(minutes=1)


class Choice(NamedTuple):
    row: Row | None = None
    game: UUID | None = None
    awaited: frozenset[int] = frozenset()
    """The players whose next game would be shown at once. Nobody else's start matters."""


def _latest_games(tournament: Tournament, players: list[int]) -> dict[int, tuple[UUID, datetime]]:
    """Return, by player, their latest game and the time of its last move."""
    theirs = Game.objects.filter(
        player=OuterRef("player"),
        slot=slot_of(tournament.pk),
        started_at__gte=tournament.starts_at,  # Or the search goes through their whole history.
    )
    latest = tournament.entrants.filter(player__in=players).values(
        latest=Subquery(theirs.order_by("-started_at").values("pk")[:1])
    )
    last_move = Move.objects.filter(game=OuterRef("pk")).order_by("-number").values("at")[:1]
    games = Game.objects.filter(pk__in=latest).annotate(ms=Subquery(last_move))
    return {
        player: (game, ended_at or started_at + timedelta(milliseconds=ms or 0))
        for player, game, started_at, ended_at, ms in games.values_list(
            "player", "pk", "started_at", "ended_at", "ms"
        )
    }


def _anyone_may_watch(game_id: UUID) -> bool:
    game = Game.objects.select_related("player__user").filter(pk=game_id).first()
    return game is not None and sight(None, game) > Sight.NOTHING


def choose_board(tournament: Tournament, rows: list[Row]) -> Choice:
    """Choose the best-placed player who is playing, or else the best-placed one's last game.

    A room looks at the projector, so it gets an outsider's sight, whoever has opened it.
    """
    if tournament.has_same_boards or tournament.state is not State.RUNNING:
        return Choice()
    public = [row for row in rows if not row.private]
    players = [row.player_id for row in public]
    latest = _latest_games(tournament, players)
    lately = timezone.now() - IDLE_AFTER
    playing = {player for player, (_, moved_at) in latest.items() if moved_at > lately}
    for row in sorted(public, key=lambda row: row.player_id not in playing):
        if row.player_id in latest and _anyone_may_watch(game := latest[row.player_id][0]):
            reach = players.index(row.player_id) + 1 if row.player_id in playing else None
            return Choice(row, game, frozenset(players[:reach]))
    return Choice(awaited=frozenset(players))
