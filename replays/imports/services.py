"""Adding a replay to its importer's history, and taking it out again."""

from datetime import UTC, datetime, timedelta
from hashlib import sha256

from django.db import transaction
from django.db.models import Count, QuerySet, Sum
from django.utils import timezone

from accounts.models import Player
from accounts.services import lock_player
from core.offload import pools
from core.refusals import Refusal
from games import days
from games.dealing import centre
from games.engine import Board
from games.models import DailyBoard, Game, Outcome, Style
from games.modes import Deal
from games.services import MILLISECOND, start_game
from replays.imports.reading import Replay, read_replay
from replays.models import ImportedFile
from replays.modes import Imported, level_of

MOST_KEPT = 5_000
# An account's export holds every log at once. This is 5,000 games of 400 clicks.
MOST_CLICKS_KEPT = 2_000_000
EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)

_EPOCH = datetime.fromtimestamp(0, UTC)
_MICROSECOND = timedelta(microseconds=1)


def imported_games(player: Player) -> QuerySet[Game]:
    return Game.objects.filter(player=player, mode=Imported.key)


def import_replay(*, data: bytes, by: Player) -> tuple[Game, bool]:
    """Return the file's game and whether it is new, or raise a `Refusal`.

    It waits for another process, so call it outside a transaction.
    """
    digest = sha256(data).hexdigest()
    if known := _known(by, digest):
        return known, False
    return _store(pools.imports.run_blocking(read_replay, data), by, digest)


def _known(player: Player, digest: str) -> Game | None:
    return imported_games(player).filter(imported_file__digest=digest).first()


@transaction.atomic
def _store(replay: Replay, player: Player, digest: str) -> tuple[Game, bool]:
    if not lock_player(player.pk):  # The lock makes two tabs end in one game.
        raise Refusal("forbidden", "Your account has been deleted.")
    if known := _known(player, digest):
        return known, False
    kept = imported_games(player).aggregate(games=Count("pk"), clicks=Sum("clicks", default=0))
    if kept["games"] >= MOST_KEPT or kept["clicks"] >= MOST_CLICKS_KEPT:
        raise Refusal(
            "not_allowed",
            f"An account keeps at most {MOST_KEPT:,} imported games, with {MOST_CLICKS_KEPT:,} "
            "clicks in all. Delete some to make room.",
        )
    deal = Deal(
        mode=Imported.key,
        board=replay.board,
        opening=replay.entries,
        level=level_of(replay.board),
        style=Style.NO_GUESS if replay.no_guess else Style.CLASSIC,
        practice=True,
        daily=_open_daily_with(replay.board, player),
    )
    game = start_game(player=player, deal=deal, started_at=_started_at(replay))
    ImportedFile.objects.create(game=game, digest=digest)
    return game, True


def _started_at(replay: Replay) -> datetime:
    """Take the file's date if it can be true, and otherwise have the game end now."""
    latest = timezone.now() - replay.entries[-1].at * MILLISECOND
    earliest_us, latest_us = ((moment - _EPOCH) // _MICROSECOND for moment in (EARLIEST, latest))
    if earliest_us <= replay.started_us <= latest_us:
        return _EPOCH + replay.started_us * _MICROSECOND
    return latest


def _open_daily_with(board: Board, player: Player) -> DailyBoard | None:
    """Return the Daily that has these mines, if its ranking is open.

    The answer would confirm a guess, so nobody gets it who has seen part of the board and still
    has a rank to play for. For that reason races are not compared at all, and nor is tomorrow's
    board. Neither can have been exported.
    """
    middle = centre(board.width, board.height)
    if middle in board.mines or board.number(*middle):  # A Daily opens there, as everybody knows.
        return None
    open_days = (days.latest_closed_day() + days.ONE_DAY, days.today())
    dailies = list(DailyBoard.objects.filter(level=level_of(board), date__range=open_days))
    if player.games.filter(daily__in=dailies, attempt=1, status=Outcome.PLAYING).exists():
        raise Refusal(
            "not_allowed",
            "You are in the middle of a Daily of this size. Import this game when that has ended.",
        )
    return next((daily for daily in dailies if daily.board == board), None)


@transaction.atomic
def delete_import(*, game: Game) -> None:
    """Its review and its link go with it. Tries of it are their players' own games, and stay."""
    lock_player(game.player_id)
    game.delete()
