"""Looking through a player's games, a few at a time, while they have a page open that asks."""

import logging
import time
from collections import Counter
from contextvars import copy_context
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from accounts.services import lock_player
from core.offload.fair_queue import Caller, caller
from core.outages import Unavailable
from core.ratelimits import allow
from games.models import Game
from games.visibility import seat_of
from learn.engine.mistakes import PUZZLES_A_FIELD, Findings, examine, is_same_place
from learn.mistakes.sources import Source, is_secret, is_too_large, recent_sources
from learn.models import ExaminedGame, Mistake
from replays.reviews import pool_for

logger = logging.getLogger(__name__)

GAMES_A_RUN = 15
SECONDS_A_RUN = 2
GAMES_A_DAY = 500
MOST_TRIES = 3
RETRY_AFTER = timedelta(minutes=2)
MOST_MISTAKES = 200


@dataclass
class Run:
    """What became of the games that were waiting."""

    examined: int = 0
    left: int = 0
    postponed: int = 0
    """Another request has them in hand, or they failed and will be tried again."""
    secret: int = 0
    is_busy: bool = False
    is_over_limit: bool = False


def examine_some(player: Player, first: Game | None = None) -> Run:
    """Examine the next few games. `first` is one of the player's own, which may be an old one."""
    sources = recent_sources(player)
    if first and not is_too_large(first):
        older = Source(first.pk, timezone.now(), counts=False)
        asked = next((source for source in sources if source.game_id == first.pk), older)
        sources = [asked, *(source for source in sources if source is not asked)]
    retry_at = dict(player.examined.values_list("game", "retry_at"))
    if dropped := retry_at.keys() - {source.game_id for source in sources}:
        player.examined.filter(game__in=dropped).delete()

    run, now, started = Run(), timezone.now(), time.monotonic()
    for source in sources:
        if (retry := retry_at.get(source.game_id, now)) is None:
            continue
        is_spent = run.examined >= GAMES_A_RUN or time.monotonic() - started > SECONDS_A_RUN
        if retry > now:
            run.postponed += 1
        elif is_spent or run.is_busy or run.is_over_limit:
            run.left += 1
        else:
            _take_up(player, source, run)
    return run


def _take_up(player: Player, source: Source, run: Run) -> None:
    game = Game.objects.select_related("daily").filter(pk=source.game_id).first()
    if game is None:
        return
    if is_secret(player, game):
        run.secret += 1
    elif not allow("examined-games", player.key, limit=GAMES_A_DAY, seconds=24 * 3600):
        run.is_over_limit = True
        run.left += 1
    elif not _claim(player, game):
        run.postponed += 1
    else:
        try:
            findings = copy_context().run(_examine, player, game)
        except Unavailable:  # The claim stands, so a game that hangs the solver runs out of tries.
            run.is_busy = True
            run.postponed += 1
            return
        except Exception:
            logger.exception("Could not examine game %s", game.pk)
            findings = Findings(Counter(), Counter(), [])
        _store(player, game, source, findings)
        run.examined += 1


def _still_there(player: Player, game: Game) -> bool:
    """Lock the player, as a merge and the deletion of an account or an import do."""
    return lock_player(player.pk) and Game.objects.filter(pk=game.pk).exists()


@transaction.atomic
def _claim(player: Player, game: Game) -> bool:
    if not _still_there(player, game):
        return False
    now = timezone.now()
    row, is_new = ExaminedGame.objects.get_or_create(
        player=player,
        game=game,
        defaults={"played_at": game.started_at, "retry_at": now + RETRY_AFTER},
    )
    if is_new or row.retry_at is None or row.retry_at > now:
        return is_new
    row.tries += 1
    row.retry_at = now + RETRY_AFTER if row.tries < MOST_TRIES else None
    row.save()
    return True


def _examine(player: Player, game: Game) -> Findings:
    # One caller never holds every place, so a class's backlog leaves one for answers and reviews.
    caller.set(Caller("mistakes"))
    seat = seat_of(player, game) if game.rules.shared else None
    return pool_for(game).run_blocking(examine, game.board, game.log_bytes, game.head_start, seat)


@transaction.atomic
def _store(player: Player, game: Game, source: Source, findings: Findings) -> None:
    if not _still_there(player, game):
        return
    counted = {"seen": findings.seen, "missed": findings.missed} if source.counts else {}
    player.examined.filter(game=game).update(retry_at=None, **counted)
    for miss, packed in findings.puzzles:
        mistake = Mistake(
            player=player,
            game=game,
            number=miss.number,
            x=miss.cell[0],
            y=miss.cell[1],
            technique=miss.technique,
            fatal=miss.fatal,
            waited_ms=miss.waited_ms,
            packed=packed,
            added_at=source.added_at,
            due_at=timezone.now(),
        )
        if has_room_for(player, mistake):
            mistake.save()
    if findings.puzzles:
        trim(player)


def has_room_for(player: Player, mistake: Mistake) -> bool:
    """Say whether it is new, and one of the first few, among the player's from all of its field."""
    game = mistake.game
    same_field = player.mistakes.filter(game__width=game.width, game__layout=game.layout)
    taken = list(same_field.values_list("x", "y", "game", "number"))
    return (
        len(taken) < PUZZLES_A_FIELD
        and not is_same_place((mistake.x, mistake.y), (row[:2] for row in taken))
        and all(row[2:] != (game.pk, mistake.number) for row in taken)
    )


def trim(player: Player) -> None:
    """Past the limit the learnt go first, then those never tried, and of each the oldest."""
    rows = player.mistakes.values_list("pk", "due_at", "showings", "added_at")
    ranked = sorted(rows, key=lambda row: (row[1] is not None, row[2] > 0, row[3]), reverse=True)
    if extra := [row[0] for row in ranked[MOST_MISTAKES:]]:
        player.mistakes.filter(pk__in=extra).delete()
