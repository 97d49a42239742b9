"""The games that a player's mistakes are taken from."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from accounts.models import Player
from games.models import Game, Outcome
from games.modes import MODES
from games.visibility import Sight, seat_of, sight
from replays.modes import Imported
from rooms.models import Entrant

# Each kind has its own count, so that one large import does not push out the games played here.
NEWEST_PLAYED = 150
NEWEST_IMPORTED = 100
NEWEST_SHARED = 25
MOST_CELLS = 900


@dataclass(frozen=True)
class Source:
    game_id: UUID
    added_at: datetime
    """When it was played, or imported."""
    counts: bool
    """False for a field that the player had met before, and so may have remembered."""


def _with_a_move() -> QuerySet[Game]:
    games = Game.objects.exclude(status=Outcome.PLAYING).alias(cells=F("width") * F("height"))
    return games.filter(clicks__gt=1, cells__lte=MOST_CELLS)


def recent_sources(player: Player) -> list[Source]:
    """List them in the order in which to examine them: new fields first, and the newest first."""
    own = _with_a_move().filter(player=player)
    played = own.exclude(mode=Imported.key).order_by("-started_at")[:NEWEST_PLAYED]
    imported = own.filter(mode=Imported.key).order_by("-imported_file__imported_at")
    shared_modes = [key for key, mode in MODES.items() if mode.shared]
    seats = Entrant.objects.filter(player=player, game__mode__in=shared_modes).order_by("-pk")
    shared = _with_a_move().filter(pk__in=seats.values("game")[:NEWEST_SHARED])
    added_at = Coalesce("imported_file__imported_at", "started_at")
    rows = [
        row
        for games in (played, imported[:NEWEST_IMPORTED], shared)
        for row in games.values_list(added_at, "pk", "width", "layout")
    ]
    sources, fields = [], set()
    for added, game_id, width, layout in sorted(rows, key=lambda row: row[:2]):
        field = width, bytes(layout)
        sources.append(Source(game_id, added, counts=field not in fields))
        fields.add(field)
    return sorted(sources, key=lambda source: (source.counts, source.added_at), reverse=True)


def own_game(player: Player | None, game_id: UUID) -> Game | None:
    """Find a finished game in which the player had a seat."""
    game = Game.objects.filter(pk=game_id).exclude(status=Outcome.PLAYING).first()
    return game if game and seat_of(player, game) is not None else None


def is_too_large(game: Game) -> bool:
    return game.width * game.height > MOST_CELLS


def is_secret(player: Player, game: Game) -> bool:
    """A Daily waits for its ranking to close, even for a player who may see its replay.

    A puzzle does not look like a spoiler, and may come up on a screen that a class can see.
    """
    if game.daily and timezone.now() < game.daily.closes_at:
        return True
    return sight(player, game) < Sight.EVERYTHING
