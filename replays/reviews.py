"""A game's review: computed on first asking, in another process, and then kept."""

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from uuid import UUID

from django.db import IntegrityError, transaction

from core.offload import pools
from games import analysis
from games.dealing import is_beyond_hard
from games.engine.review import Review
from games.engine.review_packing import unpack_review
from games.models import Game
from replays.models import StoredReview

_under_way: dict[UUID, Future[bytes | memoryview]] = {}


def pool_for(game: Game) -> pools.Pool:
    large = is_beyond_hard(game.width, game.height, game.mines)
    return pools.large_reviews if large else pools.reviews


def stored_review(game: Game) -> bytes | memoryview | None:
    return StoredReview.objects.filter(game=game).values_list("packed", flat=True).first()


def review_of(game: Game) -> Review:
    """Return a finished game's review. The first call blocks: keep it off the play path."""
    if game.running:
        raise ValueError(f"{game} is still running.")
    packed = stored_review(game) or _compute_once(game)
    return _after(game.head_start, unpack_review(packed, game.board, game.entries()))


def _after(dealt: int, review: Review) -> Review:
    """Leave out the moves that were dealt. The stored form covers the whole log."""
    return replace(
        review,
        opens=tuple(opened for opened in review.opens if opened.number > dealt),
        lessons={number: lesson for number, lesson in review.lessons.items() if number > dealt},
    )


def _compute_once(game: Game) -> bytes | memoryview:
    """Everyone who asks meanwhile shares the outcome. Tries in turn would outlast a page's time."""
    ours: Future[bytes | memoryview] = Future()
    if (first := _under_way.setdefault(game.pk, ours)) is ours:
        try:
            ours.set_result(stored_review(game) or _compute(game))
        except BaseException as error:
            ours.set_exception(error)
        finally:
            del _under_way[game.pk]
        return ours.result()
    with pools.waiting():
        return first.result()


def _compute(game: Game) -> bytes:
    packed = pool_for(game).run_blocking(analysis.packed_review, game.board, game.log_bytes)
    # Another worker may have stored the same review, or the game may be gone.
    with suppress(IntegrityError), transaction.atomic():
        StoredReview.objects.create(game=game, packed=packed)
    return packed
