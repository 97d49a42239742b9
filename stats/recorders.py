"""Joins the statistics to what happens to games and players."""

from accounts import hooks as account_hooks
from accounts.models import Player
from games import hooks as game_hooks
from games.models import Game
from stats import circles, ledger
from stats.models import Placing
from stats.services import refresh_leaderboards
from stats.summary import export_of


@game_hooks.on_start
def count_start(*, game: Game) -> None:
    ledger.record(game, ending=False)


@game_hooks.on_finish
def count_end(*, game: Game) -> None:
    ledger.record(game, ending=True)


@account_hooks.on_merge
def count_guests_games(*, guest: Player, into: Player) -> None:
    """`games` has handed them over by now, and the guest's own rows go with the guest."""
    ledger.rebuild(player_id=into.pk)


@account_hooks.on_change
def follow_suspension(*, player: Player) -> None:
    ledger.lock(player.pk)
    if not ledger.may_be_listed(player.pk):
        ledger.clear_placings(player_id=player.pk)
    elif not Placing.objects.filter(player=player).exists():
        ledger.rebuild(player_id=player.pk)
    refresh_leaderboards(player_id=player.pk)


@account_hooks.on_delete
def leave_everything(*, player: Player) -> None:
    ledger.clear_placings(player_id=player.pk)
    for group in circles.groups_of(player):
        circles.leave_group(group=group, player=player)


account_hooks.exporter("statistics", export_of)
