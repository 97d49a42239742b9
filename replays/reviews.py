"""A game's review: computed on first asking, in another process, and then kept."""

import threading
from contextlib import suppress
from uuid import UUID
from weakref import WeakValueDictionary

from django.db import IntegrityError, connection, transaction

from core import workshop
from games.engine import Analysis, analyse
from games.engine.log import Entry, Playthrough
from games.engine.review import Review, review_game
from games.engine.review_packing import pack_review, unpack_review
from games.models import Game
from replays.models import StoredReview

ODDS_STEPS = 150_000

# Everyone who asks for a review that is under way waits for that one.
_under_way: WeakValueDictionary[UUID, threading.Lock] = WeakValueDictionary()
_bookkeeping = threading.Lock()


def _hand_connection_back() -> None:
    """Requests that queued for the workshop with a connection in hand would drain the pool."""
    if not connection.in_atomic_block:
        connection.close()


def stored_review(game: Game) -> bytes | memoryview | None:
    return StoredReview.objects.filter(game=game).values_list("packed", flat=True).first()


def review_of(game: Game) -> Review:
    """Return a finished game's review. The first call blocks: keep it off the play path."""
    if game.running:
        raise ValueError(f"{game} is still running.")
    entries = game.entries()
    packed = stored_review(game)
    if packed is None:
        with _bookkeeping:
            turn = _under_way.setdefault(game.pk, threading.Lock())
        _hand_connection_back()
        with turn:
            packed = stored_review(game) or _compute(game, entries)
    return unpack_review(packed, game.board, entries)


def _compute(game: Game, entries: list[Entry]) -> bytes:
    _hand_connection_back()
    packed = pack_review(
        workshop.background.run_blocking(review_game, game.board, entries), entries
    )
    # Another worker may have stored the same review, or the game may be gone.
    with suppress(IntegrityError), transaction.atomic():
        StoredReview.objects.create(game=game, packed=packed)
    return packed


def analyse_after(game: Game, played: list[Entry]) -> Analysis:
    """Analyse the field as it stood after the first entries of its log."""
    view = Playthrough(game.board, played).field.view()
    _hand_connection_back()
    return workshop.background.run_blocking(analyse, view, game.mines, steps=ODDS_STEPS)
