"""Fetching a game for a page, within what its viewer may see."""

from contextlib import suppress
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.visitors import player_of
from games.models import Game
from games.modes.practice import Practice
from games.selectors import running_games
from games.visibility import Sight, sight, why_hidden


def visible_game(request: HttpRequest, game_id: UUID, *, needs: Sight) -> tuple[Game, Sight]:
    """Return the game and how much of it the viewer may see, or raise a 404 or a 403."""
    game = get_object_or_404(Game.objects.select_related("player__user", "daily"), pk=game_id)
    seen = sight(player_of(request), game)
    if seen < needs:
        raise PermissionDenied(why_hidden(player_of(request), game))
    return game, seen


def practice_in_address(request: HttpRequest) -> Game | None:
    """Return the running game that Same field has written into this page's address."""
    with suppress(ValueError):
        game_id = UUID(request.GET.get("practice", "").strip())
        return running_games(player_of(request)).filter(pk=game_id, slot=Practice.key).first()
    return None
