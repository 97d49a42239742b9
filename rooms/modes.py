"""Races and co-op, as modes of the one play path."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Q

from accounts.models import Player
from games.models import Game
from games.modes import Mode, Reward, register
from rooms.locks import lock_room
from rooms.models import Access, Entrant, Kind, Member, Round


def round_of(game: Game) -> Round | None:
    return Round.objects.filter(entrants__game=game).first()


class _InRoom(Mode):
    pausable = False
    in_room = True

    def lock(self, game: Game) -> None:
        if played := round_of(game):
            lock_room(played.room_id)

    def names(self, game: Game) -> dict[int, str]:
        entrants = Entrant.objects.filter(game=game).select_related("player__user")
        return {entrant.seat if self.shared else 0: entrant.name for entrant in entrants}

    def page_url(self, game: Game) -> str | None:
        played = round_of(game)
        return played.room.get_absolute_url() if played and played.room else None


@register
class Race(_InRoom):
    """A race's games are stored when its countdown begins, and belong to nobody until it ends.

    So the start needs no write and no timer, and is the same instant on every worker.
    """

    key = Kind.RACE.value
    label = "Race"
    rewards = Reward.OWN_RANKING
    hints = 0
    places_losses = True
    listed_to_watch = False
    secret_until = "its race is over for everyone"

    def is_ranked(self, game: Game) -> bool:
        return Round.objects.filter(entrants__game=game, rated=True).exists()

    def seat_of(self, game: Game, viewer: Player) -> int | None:
        return super().seat_of(game, viewer) if game.started_at <= game.now() else None

    def may_watch(self, game: Game, viewer: Player | None) -> bool:
        """Any racer's field gives the board away, and an onlooker may be a racer's other window."""
        race = round_of(game)
        if race is None or race.ended_at:
            return True
        if viewer is None or race.access != Access.PRIVATE or race.now() < race.starts_at:
            return False
        finishes = race.entrants.filter(player=viewer).values_list("finish", flat=True)
        return bool(finishes) and all(finishes)

    def keeps_secret(self, game: Game) -> bool:
        return Round.objects.filter(entrants__game=game, ended_at=None).exists()

    def may_be_secret(self, player: Player) -> Q:
        return Q(pk__in=Entrant.objects.filter(round__ended_at=None).values("game"))

    def no_longer_hidden(self, games: Sequence[Game]) -> set[UUID]:
        ended = Entrant.objects.filter(game__in=games, round__ended_at__isnull=False)
        return set(ended.values_list("game", flat=True))


@register
class Coop(_InRoom):
    key = Kind.COOP.value
    label = "Co-op"
    rewards = Reward.NOTHING
    shared = True

    def seat_of(self, game: Game, viewer: Player) -> int | None:
        if not game.running:
            entrants = Entrant.objects.filter(game=game, player=viewer)
            return entrants.values_list("seat", flat=True).first()
        in_room = Q(room__rounds__entrants__game=game, player=viewer)
        return Member.objects.filter(in_room).values_list("seat", flat=True).first()

    def may_watch(self, game: Game, viewer: Player | None) -> bool:
        return not Entrant.objects.filter(game=game, player__user__private=True).exists()
