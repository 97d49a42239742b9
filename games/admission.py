"""Letting a socket's visitor start, play or watch a game, or refusing them."""

from collections.abc import Collection
from uuid import UUID

from django.utils import timezone

from accounts.access.sign_up import way_in
from accounts.models import Player
from accounts.visitors import SEEN_EVERY, Suspended, Visitor, ensure_player, find_player
from core.ratelimits import allow
from core.realtime.consumers import Close
from core.refusals import Refusal
from games import services
from games.models import Game
from games.modes import Deal
from games.visibility import Sight, seat_of, sight, why_hidden

NEW_GUESTS_AN_HOUR = 600


def game_exists(game_id: UUID) -> bool:
    return Game.objects.filter(pk=game_id).exists()


def _game(game_id: UUID) -> Game:
    if game := Game.objects.filter(pk=game_id).first():
        return game
    raise Refusal("not_found", "There is no such game.")


def checked_player(visitor: Visitor) -> Player | None:
    """Check the account again, in case the broadcast that closes its sockets was lost."""
    player = find_player(visitor)
    if player is None and not visitor.is_guest:
        raise Refusal("forbidden", "This account is gone.", close=Close.SIGNED_OUT)
    if player and player.user and player.user.is_suspended:
        raise Refusal("forbidden", str(Suspended(player.user)), close=Close.SUSPENDED)
    return player


def seat_for(visitor: Visitor, game_id: UUID) -> int:
    seat = seat_of(checked_player(visitor), _game(game_id))
    if seat is None:
        raise Refusal("forbidden", "That is someone else's game.")
    return seat


def check_may_watch(visitor: Visitor, game_id: UUID) -> None:
    viewer, game = checked_player(visitor), _game(game_id)
    if sight(viewer, game) is Sight.NOTHING:
        raise Refusal("forbidden", why_hidden(viewer, game))


def admit_player(visitor: Visitor, address: str) -> Player:
    """Return the visitor's player, made if need be, within the limit on new guests."""
    player = checked_player(visitor)
    if player is None and not allow("new-guests", address, limit=NEW_GUESTS_AN_HOUR, seconds=3600):
        raise Refusal(
            "not_allowed", f"Too many new guests have played from your network. {way_in()} to play."
        )
    if player is None or timezone.now() - player.last_seen >= SEEN_EVERY:
        player = ensure_player(visitor)
    return player


def start_for(
    visitor: Visitor,
    address: str,
    deal: Deal,
    game_id: UUID,
    *,
    tab: int,
    replaces: Collection[UUID] | None = None,
) -> Game:
    player = admit_player(visitor, address)
    try:
        return services.start_game(
            player=player, deal=deal, game_id=game_id, tab=tab, replaces=replaces
        )
    except Player.DoesNotExist:
        raise Refusal("forbidden", "You have signed in or out.", close=Close.SIGNED_OUT) from None
