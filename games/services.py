"""Starting and ending games.

Locks are always taken in one order: the mode's own (a room), the player, the game.
"""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Player
from accounts.services import lock_player
from core import broadcast
from core.private_apis.django_queries import compiled_once
from core.refusals import Refusal
from games import hooks
from games.engine.log import Entry, Kind, Playthrough, head_start_of
from games.engine.packing import pack_board, pack_log
from games.models import Game, Move, Outcome
from games.modes import MODES, Deal

MILLISECOND = timedelta(milliseconds=1)
# Two missed heartbeats, and the time that the last one may take to be stored.
SILENCE_MS = 8_000
# A race's games are stored before they start.
LONGEST_COUNTDOWN = timedelta(seconds=10)


def game_topic(game_id: UUID) -> str:
    return f"game.{game_id.hex}"


def ms_since_start(game: Game, moment: datetime) -> int:
    return max(0, (moment - game.started_at) // MILLISECOND)


def last_heard_ms(game: Game, last_entry_at: int) -> int:
    return max(last_entry_at, ms_since_start(game, game.seen_at))


def take_over_clock(*, game: Game, last_entry_at: int) -> None:
    """Put a running game on this machine's steady clock, if it began on another or before a reboot.

    The system clock is believed for the time between, unless it is behind what the game has seen.
    """
    if game.clock_is_steady:
        return
    heard = last_heard_ms(game, last_entry_at) * MILLISECOND
    behind = game.started_at + heard - timezone.now()
    stepped_back = behind > (timedelta() if heard else LONGEST_COUNTDOWN)
    game.set_clock(ahead_by=behind if stepped_back else timedelta())
    Game.objects.filter(pk=game.pk).update(boot_id=game.boot_id, booted_at=game.booted_at)


@compiled_once
def _running_in_slot(player_id: int, slot: str) -> QuerySet[Game, UUID]:
    running = Game.objects.filter(player=player_id, slot=slot, status=Outcome.PLAYING)
    return running.values_list("pk", flat=True)


def _lock_game(game_id: UUID, known: Game | None = None) -> Game | None:
    """Return the game locked, so that no move is added, or None if it is not running."""
    running = Game.objects.filter(pk=game_id, status=Outcome.PLAYING)
    if (unlocked := known or running.first()) is None:
        return None
    unlocked.rules.lock(unlocked)
    lock_player(unlocked.player_id)
    if game := running.select_for_update().first():
        if game.has_board_of(unlocked):
            game.board = unlocked.board
        if game.player_id != unlocked.player_id:  # A guest has been merged into an account.
            lock_player(game.player_id)
    return game


def _would_replace(game: Game) -> Refusal:
    cost = "" if game.practice else ", as a loss"
    return Refusal(
        "would_replace",
        f"You have {game.rules.name_unfinished(game)}. Starting this one gives it up{cost}.",
        running=str(game.pk),
        url=game.get_absolute_url(),
    )


@transaction.atomic
def start_game(
    *,
    player: Player | None,
    deal: Deal,
    game_id: UUID | None = None,
    tab: int = 0,
    started_at: datetime | None = None,
    replaces: Collection[UUID] | None = None,
) -> Game:
    """Store a game with its opening played. The game that held its slot counts as lost.

    With `replaces`, only those games may be lost so, and any other raises a `Refusal`.
    An id that is taken raises `IntegrityError`, and changes nothing.
    """
    if player and not lock_player(player.pk):
        raise Player.DoesNotExist("The player was merged or deleted.")
    now = started_at or timezone.now()
    game = Game(
        id=game_id or uuid4(),
        player=player,
        mode=deal.mode,
        slot=deal.slot,
        level=deal.level,
        style=deal.style,
        width=deal.board.width,
        height=deal.board.height,
        mines=deal.board.mine_count,
        layout=pack_board(deal.board),
        three_bv=deal.board.three_bv,
        practice=deal.practice,
        signed_in=player is not None and not player.is_guest,
        daily=deal.daily,
        platform=deal.platform,
        head_start=head_start_of(deal.opening) if deal.practice else 0,
        started_at=now,
        seen_at=now,
    )
    game.board = deal.board
    game.set_clock()
    MODES[deal.mode].admit(game)
    if player and deal.slot:
        for replaced in _running_in_slot(player.pk, deal.slot):
            if replaces is not None and replaced not in replaces:
                raise _would_replace(Game.objects.get(pk=replaced))
            abandon(game_id=replaced, ended_at=started_at)
    game.save(force_insert=True)
    opening = [entry._replace(tab=tab) for entry in deal.opening]
    if not (is_over := Playthrough(deal.board, opening).over):
        Move.objects.bulk_create(
            Move(game=game, number=number, **entry._asdict())
            for number, entry in enumerate(opening, 1)
        )
    # Late, since everybody's first attempt at a Daily locks one row of its ranking.
    for receiver in hooks.start_receivers:
        receiver(game=game)
    if is_over:
        _finish(game, opening)
    return game


@transaction.atomic
def finish(
    *, game_id: UUID, number: int, entries: Sequence[Entry], known: Game | None = None
) -> Game | None:
    """Add the entries that end a game, numbered from `number`, with all that the end earns.

    Returns None, having changed nothing, if someone else has taken that number. An earlier
    reading of the game, passed as `known`, saves a query. A log that already holds its fatal move
    needs no entries.
    """
    if (game := _lock_game(game_id, known)) is None:
        return None
    earlier = game.entries()
    if len(earlier) + 1 != number:
        return None
    return _finish(game, [*earlier, *entries])


@transaction.atomic
def abandon(*, game_id: UUID, ended_at: datetime | None = None) -> Game | None:
    """End a game as a loss, from outside. Returns None if it is already over."""
    if (game := _lock_game(game_id)) is None:
        return None
    entries = game.entries()
    play = Playthrough(game.board, entries)
    if play.over:  # It hit a mine, and that ending has not been recorded yet.
        return _finish(game, entries)
    at = max(play.at, ms_since_start(game, ended_at or game.now()))
    heard = last_heard_ms(game, play.at)
    if game.rules.pausable and not play.stopped and at - heard > SILENCE_MS:
        entries.append(Entry(Kind.AWAY, at=heard))  # Its worker died before it could say so.
    return _finish(game, [*entries, Entry(Kind.RESIGN, at=at)])


def _finish(game: Game, entries: list[Entry]) -> Game:
    """Every ending meets here. The figures come from the stored log, never from a caller."""
    play = Playthrough(game.board, entries)
    if not play.over:
        raise ValueError(f"These {len(entries)} entries do not end {game}.")
    figures = {
        "status": play.status,
        "ended_at": game.started_at + play.at * MILLISECOND,
        "time_ms": play.time_ms(),
        "ranked_ms": play.at,
        "hints": play.hints,
        "clicks": play.clicks,
        "solved_three_bv": play.field.solved_three_bv,
        "no_flags": play.no_flags,
        "packed_log": pack_log(entries),
    }
    for name, value in figures.items():
        setattr(game, name, value)
    game.save(update_fields=figures)
    Move.objects.filter(game=game).delete()
    for receiver in hooks.finish_receivers:
        receiver(game=game)
    broadcast.publish_on_commit(game_topic(game.pk), {"reached": play.number})
    return game


def recheck_viewers(*, game_id: UUID) -> None:
    """Have every socket that follows the game ask again what it may see, after the commit."""
    broadcast.publish_on_commit(game_topic(game_id), {"recheck": True})
