"""The steps of a player's records: each win that was the best so far."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from django.db.models import F, Min, Q, RowRange, Window
from django.template.defaultfilters import pluralize

from accounts.models import Player
from games.models import CUSTOM, LEVEL_CHOICES, Game, Outcome, Standing
from games.modes import Reward, modes_with
from stats.profiles.history import listed_games, title_of

MOST_STEPS = 1_000
# Custom has a record for each size.
_KIND = ("mode", "level", "style", "width", "height", "mines")


class Step(NamedTuple):
    game: Game
    gain_ms: int | None
    """None for the first win."""


@dataclass(frozen=True)
class Record:
    steps: list[Step]
    """The newest first, so the first is the record."""

    @property
    def title(self) -> str:
        game = self.steps[0].game
        mines = f", {game.mines} mine{pluralize(game.mines)}" if game.level == CUSTOM else ""
        return title_of(game) + mines


def records_of(player: Player, viewer: Player | None, wanted: Q) -> list[Record]:
    """Follow `Tally`: games count in the order of their starts, and a tie breaks no record."""
    wins = listed_games(player, viewer).filter(
        wanted, mode__in=modes_with(Reward.TOTALS), status=Outcome.WON, practice=False, hints=0
    )
    best_before = Window(
        Min("time_ms"), partition_by=_KIND, order_by=("started_at", "pk"), frame=RowRange(end=-1)
    )
    steps = (
        wins.exclude(standing=Standing.DISQUALIFIED)
        .annotate(beaten_ms=best_before)
        .filter(Q(beaten_ms__isnull=True) | Q(time_ms__lt=F("beaten_ms")))
        .only(*_KIND, "player", "platform", "started_at", "time_ms", "no_flags")
    )
    newest = steps.order_by("-started_at", "-pk")[:MOST_STEPS]
    return [
        Record([Step(game, game.beaten_ms and game.beaten_ms - game.time_ms) for game in games])
        for _, games in groupby(sorted(newest, key=_place), key=_place)
    ]


def _place(game: Game) -> tuple[object, ...]:
    """Free play before the Dailies, and the hardest level first."""
    level = [key for key, _ in LEVEL_CHOICES].index(game.level)
    size = (game.width, game.height, game.mines)
    return (game.level == CUSTOM, game.mode, game.style, -level, size)
