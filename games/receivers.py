"""What happens to games when their player changes."""

from accounts import hooks
from accounts.models import Player
from games import services
from games.models import Game
from games.selectors import running_games
from games.unfinished import unfinished_games


@hooks.on_merge
def hand_games_over(*, guest: Player, into: Player) -> None:
    """Where both have a game running in one slot, the newer replaces the older."""
    held = {game.slot: game for game in running_games(into).exclude(slot="")}
    for game in running_games(guest).filter(slot__in=held):
        older = min(game, held[game.slot], key=lambda either: either.started_at)
        services.abandon(game_id=older.pk)
    Game.objects.filter(player=guest).update(player=into)


@hooks.on_change
@hooks.on_delete
def recheck_spectators(*, player: Player) -> None:
    for game_id in running_games(player).values_list("pk", flat=True):
        services.recheck_viewers(game_id=game_id)


hooks.unfinished_games(unfinished_games)
