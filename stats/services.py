"""What moderators and operators can do to results."""

from django.db import transaction

from accounts.models import Player
from accounts.services import lock_player
from core import broadcast
from games import hooks
from games.models import DailyBoard, Game, Standing
from stats.leaderboards import bands, keys
from stats.models import Group
from stats.recording import store


@transaction.atomic
def set_standing(*, game: Game, standing: str) -> bool:
    """Count, hold or disqualify a game, with all that follows. Return False if it stood so."""
    standing = Standing(standing)
    stored = Game.objects.filter(pk=game.pk)
    if player_id := stored.values_list("player", flat=True).first():
        lock_player(player_id)
    changed = bool(stored.exclude(standing=standing).update(standing=standing))
    game.standing = standing
    # Asked again, since a guest may have been merged into an account while we waited.
    if changed and (player_id := stored.values_list("player", flat=True).first()):
        for receiver in hooks.ruling_receivers:
            receiver(game=game)
        store.rebuild(player_id=player_id)
    return changed


@transaction.atomic
def set_voided(*, daily: DailyBoard, voided: bool) -> bool:
    """Take a Daily's ranking away, or give it back. Return False if that was so already."""
    changed = DailyBoard.objects.filter(pk=daily.pk).exclude(voided=voided).update(voided=voided)
    daily.voided = voided
    board = keys.daily(daily.date, daily.level)
    broadcast.publish_on_commit(keys.topic_of(board.key), {})
    return bool(changed)


def refresh_leaderboards(*, player_id: int, joined: Group | None = None) -> None:
    """After the commit, have open leaderboards look again at a player's name and company."""
    prompt = {"player": player_id, "group": str(joined.pk) if joined else None}
    broadcast.publish_on_commit(keys.EVERY_BOARD, prompt)


def rebuild_stats() -> int:
    """Work everything out again from the games, and return how many rows were wrong.

    It takes one player at a time, so the site can stay up.
    """
    players = list(Player.objects.order_by("pk").values_list("pk", flat=True))
    return sum(store.rebuild(player_id=player_id) for player_id in players) + bands.recount()
