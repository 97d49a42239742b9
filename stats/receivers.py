"""Joins the statistics to what happens to games and players."""

from accounts import hooks as account_hooks
from accounts.models import Player
from accounts.services import lock_player
from games import hooks as game_hooks
from games.models import Game
from stats.groups import services
from stats.models import Placing
from stats.recording import store
from stats.services import refresh_leaderboards


@game_hooks.on_start
def count_start(*, game: Game) -> None:
    store.record(game, ending=False)


@game_hooks.on_finish
def count_end(*, game: Game) -> None:
    store.record(game, ending=True)


@account_hooks.on_merge
def count_guests_games(*, guest: Player, into: Player) -> None:
    """`games` has handed them over by now, and the guest's own rows go with the guest."""
    store.rebuild(player_id=into.pk)


@account_hooks.on_change
def follow_suspension(*, player: Player) -> None:
    lock_player(player.pk)
    if not store.may_be_listed(player.pk):
        store.clear_placings(player_id=player.pk)
    elif not Placing.objects.filter(player=player).exists():
        store.rebuild(player_id=player.pk)
    refresh_leaderboards(player_id=player.pk)


@account_hooks.on_delete
def leave_everything(*, player: Player) -> None:
    store.clear_placings(player_id=player.pk)
    for group in services.groups_of(player):
        services.leave_group(group=group, player=player)
