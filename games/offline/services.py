"""Adding an offline game to its player's history."""

from django.db import IntegrityError, transaction

from accounts.models import Player
from core.refusals import Refusal
from games.models import Game
from games.modes.offline import Offline
from games.offline.records import Record
from games.services import start_game

MOST_KEPT = 2_000


@transaction.atomic
def add_game(*, player: Player, record: Record) -> bool:
    """Store a game, and return False if it was there already. The oldest make room for it."""
    own = Game.objects.filter(player=player, mode=Offline.key)
    try:
        start_game(player=player, deal=record.deal, game_id=record.id, started_at=record.started_at)
    except IntegrityError:  # The primary key is the referee between tabs and resends.
        if own.filter(pk=record.id).exists():
            return False
        raise Refusal("id_taken", "Another game has that id.") from None
    others = own.exclude(pk=record.id).order_by("-started_at").values_list("pk", flat=True)
    if surplus := list(others[MOST_KEPT - 1 :]):
        own.filter(pk__in=surplus).delete()
    return True
