"""What a viewer may see of a game. Every page, socket, export and API asks here."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import reduce
from operator import or_
from uuid import UUID

from django.db.models import Q
from django.utils import timezone

from accounts.models import Player
from games import days
from games.models import DailyBoard, Game, Outcome
from games.modes import MODES

PRIVATE = "This game is private."
SECRET_DAILY = (
    "This game's Daily is still a secret from you. "
    "A Daily opens once your own first attempt has ended, or its ranking has closed."
)


class Sight(IntEnum):
    NOTHING = 0
    FIELD = 1
    """What the player sees: open cells and marks, and none of them while the game is stopped."""
    EVERYTHING = 2
    """The mines too, and all that follows from them: 3BV, the replay, the review, exports."""


def sight(viewer: Player | None, game: Game) -> Sight:
    if seat_of(viewer, game) is None and not _outsider_may_look(viewer, game):
        return Sight.NOTHING
    return Sight.EVERYTHING if layout_is_released(game) else Sight.FIELD


def sights(viewer: Player | None, games: Sequence[Game]) -> Iterator[tuple[Game, Sight]]:
    """As `sight` for each of some finished games, with fewer queries."""
    settled: set[UUID] = set()
    for key in {game.mode for game in games}:
        settled |= MODES[key].no_longer_hidden([game for game in games if game.mode == key])
    seen: dict[object, Sight] = {}
    for game in games:
        alike = (game.mode, game.player_id, game.daily_id) if game.pk in settled else game.pk
        if alike not in seen:
            seen[alike] = sight(viewer, game)
        yield game, seen[alike]


def why_hidden(viewer: Player | None, game: Game) -> str:
    """Say, in words for a viewer who may not see everything of a game, what keeps it from them."""
    mode, is_seated = game.rules, seat_of(viewer, game) is not None
    is_own = viewer is not None and game.player_id == viewer.pk
    is_private = _has_private_player(game) and not _is_reviewer(viewer)
    if not is_own and (mode.is_unshared(game) or is_private):
        return PRIVATE
    if not is_seated and game.daily and daily_is_secret(game.daily, viewer):
        return SECRET_DAILY
    until = mode.secret_until if mode.keeps_secret(game) else None
    if sight(viewer, game) is Sight.FIELD:
        return f"This game's mines are hidden until {until or 'it is over'}."
    return f"This game is hidden until {until}." if until else PRIVATE


def seat_of(viewer: Player | None, game: Game) -> int | None:
    return game.rules.seat_of(game, viewer) if viewer else None


def layout_is_released(game: Game) -> bool:
    """Say whether those who may see the field may see the mines. It is the same for all of them."""
    return not game.running and not game.rules.keeps_secret(game)


def perhaps_secret(player: Player) -> Q:
    """Match those of a player's games that their mode may be keeping secret."""
    return reduce(or_, (mode.may_be_secret(player) for mode in MODES.values()))


def daily_is_secret(daily: DailyBoard, viewer: Player | None) -> bool:
    """Until its ranking closes, a board is secret from all whose first attempt has not ended."""
    if timezone.now() >= daily.closes_at:
        return False
    if viewer is None:
        return True
    first_attempt = Game.objects.filter(daily=daily, player=viewer, attempt=1)
    return not first_attempt.exclude(status=Outcome.PLAYING).exists()


def secret_dailies(viewer: Player) -> list[DailyBoard]:
    recent = DailyBoard.objects.filter(date__gt=days.latest_closed_day())
    return [daily for daily in recent if daily_is_secret(daily, viewer)]


def _outsider_may_look(viewer: Player | None, game: Game) -> bool:
    if game.rules.is_unshared(game) or (game.daily and daily_is_secret(game.daily, viewer)):
        return False
    if not _has_private_player(game) and game.rules.may_watch(game, viewer):
        return True
    return _is_reviewer(viewer) and layout_is_released(game)


def _has_private_player(game: Game) -> bool:
    return game.player is not None and game.player.is_private


def _is_reviewer(viewer: Player | None) -> bool:
    user = viewer.user if viewer else None
    return user is not None and user.is_staff and user.has_perm("games.review_game")
