"""A game's review: computed on first asking, in another process, and then kept."""

import threading
from contextlib import suppress
from uuid import UUID
from weakref import WeakValueDictionary

from django.db import IntegrityError, transaction

from core import pools
from games import postmortem
from games.dealing import is_beyond_hard
from games.engine.review import Review
from games.engine.review_packing import unpack_review
from games.models import Game
from replays.models import StoredReview

# Everyone who asks for a review that is under way waits for that one.
_under_way: WeakValueDictionary[UUID, threading.Lock] = WeakValueDictionary()
_bookkeeping = threading.Lock()


def pool_for(game: Game) -> pools.Pool:
    large = is_beyond_hard(game.width, game.height, game.mines)
    return pools.large_reviews if large else pools.reviews


def stored_review(game: Game) -> bytes | memoryview | None:
    return StoredReview.objects.filter(game=game).values_list("packed", flat=True).first()


def review_of(game: Game) -> Review:
    """Return a finished game's review. The first call blocks: keep it off the play path."""
    if game.running:
        raise ValueError(f"{game} is still running.")
    packed = stored_review(game)
    if packed is None:
        with _bookkeeping:
            turn = _under_way.setdefault(game.pk, threading.Lock())
        with pools.waiting(), turn:
            packed = stored_review(game) or _compute(game)
    return unpack_review(packed, game.board, game.entries())


def _compute(game: Game) -> bytes:
    packed = pool_for(game).run_blocking(postmortem.packed_review, game.board, game.log_bytes)
    # Another worker may have stored the same review, or the game may be gone.
    with suppress(IntegrityError), transaction.atomic():
        StoredReview.objects.create(game=game, packed=packed)
    return packed
