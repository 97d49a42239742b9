"""Reading games."""

from uuid import UUID

from django.db.models import QuerySet

from accounts.models import Player
from games.engine.log import Entry
from games.models import Game, Outcome


def running_games(player: Player | None) -> QuerySet[Game]:
    """Return the player's running games, the newest first."""
    if player is None:
        return Game.objects.none()
    return Game.objects.filter(player=player, status=Outcome.PLAYING).order_by("-started_at")


def running_game(player: Player | None, mode: str = "classic") -> Game | None:
    return running_games(player).filter(mode=mode).first()


def read_game(game_id: UUID) -> tuple[Game, list[Entry]]:
    """Return a game with its whole log, without a lock. Raises `Game.DoesNotExist`."""
    game = Game.objects.get(pk=game_id)
    entries = game.entries()
    if not entries:  # It ended between the two queries, and its rows were packed.
        game = Game.objects.get(pk=game_id)
        entries = game.entries()
    return game, entries
