"""An entrant's score, worked out from their games alone. So it can always be worked out again."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple, TypedDict
from uuid import UUID

from django.db import transaction

from accounts.services import lock_player
from games.engine import LEVELS
from games.engine.log import Playthrough
from games.models import Game, Outcome, Standing
from tournaments import prompts
from tournaments.models import Attempt, Entrant, Tournament


class Part(TypedDict):
    """A game in a score. `number` and `cells` are for Same boards, where a loss is a part too."""

    game: str
    level: str
    number: int | None
    won: bool
    time_ms: int
    cells: int


class _Played(NamedTuple):
    ms: int
    ended_at: datetime
    game: UUID
    level: str
    status: str
    three_bv: int
    number: int | None
    cells: int


def cells_opened(game: Game) -> int:
    if game.won:
        return game.width * game.height - game.mines
    return Playthrough(game.board, game.entries()).field.opened


def _played(entrant: Entrant, **only: str) -> list[_Played]:
    """Return the games that ended inside the window, and are neither held nor disqualified."""
    attempts = Attempt.objects.filter(
        entrant=entrant,
        game__ended_at__lte=entrant.tournament.ends_at,
        game__standing=Standing.COUNTED,
        **only,
    )
    columns: Iterable[Any] = attempts.order_by("number").values_list(
        *("game__ranked_ms", "game__ended_at", "game", "game__level", "game__status"),
        *("game__three_bv", "number", "cells"),
    )
    return [_Played(*row) for row in columns]


def _best_wins(entrant: Entrant) -> list[_Played]:
    wins = sorted(_played(entrant, game__status=Outcome.WON))
    wins = [win for win in wins if win.three_bv >= LEVELS[win.level].least_three_bv]
    return [
        win
        for level, count in entrant.tournament.counts.items()
        for win in [each for each in wins if each.level == level.key][:count]
    ]


def rescore(entrant: Entrant) -> bool:
    """Store the score, with the player's row locked. Return whether it has changed."""
    games = _played(entrant) if entrant.tournament.has_same_boards else _best_wins(entrant)
    wins = [game for game in games if game.status == Outcome.WON]
    score = {
        "wins": len(wins),
        "time_ms": sum(win.ms for win in wins),
        "cells": sum(game.cells for game in games),
        "finished_at": max((game.ended_at for game in games), default=None),
        "parts": [
            Part(
                game=str(game.game),
                level=game.level,
                number=game.number,
                won=game.status == Outcome.WON,
                time_ms=game.ms,
                cells=game.cells,
            )
            for game in games
        ],
    }
    if all(getattr(entrant, name) == value for name, value in score.items()):
        return False
    for name, value in score.items():
        setattr(entrant, name, value)
    entrant.save(update_fields=score)
    return True


def rebuild(tournament: Tournament) -> int:
    """Work every score out again from the games' logs, and return how many were wrong."""
    players = list(tournament.entrants.values_list("player", flat=True))
    wrong = sum(_rebuild_one(tournament, player_id) for player_id in players)
    if wrong:
        prompts.results_changed(tournament)
    return wrong


@transaction.atomic
def _rebuild_one(tournament: Tournament, player_id: int) -> bool:
    lock_player(player_id)
    if (entrant := tournament.entrants.filter(player=player_id).first()) is None:
        return False
    if tournament.has_same_boards:
        for attempt in entrant.attempts.exclude(game__ended_at=None).select_related("game"):
            if attempt.cells != (cells := cells_opened(attempt.game)):
                Attempt.objects.filter(pk=attempt.pk).update(cells=cells)
    return rescore(entrant)
