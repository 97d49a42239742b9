"""Describes a player's running games to `accounts`, which asks before a sign-in ends one."""

from functools import partial

from django.urls import reverse

from accounts.hooks import Unfinished
from accounts.models import Player
from games import services
from games.selectors import running_games


def unfinished_games(player: Player) -> list[Unfinished]:
    return [
        Unfinished(
            id=str(game.pk),
            slot=game.slot,
            title=game.rules.title(game),
            url=game.rules.page_url(game) or reverse("play"),
            started_at=game.started_at,
            practice=game.practice,
            give_up=partial(services.abandon, game_id=game.pk),
        )
        for game in running_games(player).exclude(slot="").select_related("daily")
    ]
