"""A game's review: computed on first asking, in another process, and then kept.

One that an earlier release stored is computed again, in the same way, if its verdicts could change.
"""

from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from uuid import UUID

from django.db import IntegrityError, transaction

from core.offload import pools
from games import analysis
from games.dealing import is_beyond_hard
from games.engine.review import Review
from games.engine.review_packing import is_outdated, unpack_review
from games.models import Game
from replays.models import StoredReview

_under_way: dict[UUID, Future[Review]] = {}


def pool_for(game: Game) -> pools.Pool:
    large = is_beyond_hard(game.width, game.height, game.mines)
    return pools.large_reviews if large else pools.reviews


def stored_review(game: Game) -> bytes | memoryview | None:
    return StoredReview.objects.filter(game=game).values_list("packed", flat=True).first()


def review_of(game: Game) -> Review:
    """Return a finished game's review. The first call blocks: keep it off the play path."""
    if game.running:
        raise ValueError(f"{game} is still running.")
    return _after(game.head_start, _current_review(game) or _compute_once(game))


def _current_review(game: Game) -> Review | None:
    if not (packed := stored_review(game)):
        return None
    review = unpack_review(packed, game.board, game.entries())
    return None if is_outdated(packed, review) else review


def _after(dealt: int, review: Review) -> Review:
    """Leave out the moves that were dealt. The stored form covers the whole log."""
    return replace(
        review,
        opens=tuple(opened for opened in review.opens if opened.number > dealt),
        lessons={number: lesson for number, lesson in review.lessons.items() if number > dealt},
        enclosed=frozenset(number for number in review.enclosed if number > dealt),
    )


def _compute_once(game: Game) -> Review:
    """Everyone who asks meanwhile shares the outcome. Tries in turn would outlast a page's time."""
    ours: Future[Review] = Future()
    if (first := _under_way.setdefault(game.pk, ours)) is ours:
        try:
            ours.set_result(_current_review(game) or _compute(game))
        except BaseException as error:
            ours.set_exception(error)
        finally:
            del _under_way[game.pk]
        return ours.result()
    with pools.waiting():
        return first.result()


def _compute(game: Game) -> Review:
    packed = pool_for(game).run_blocking(analysis.packed_review, game.board, game.log_bytes)
    # Another worker may have stored the same review, or the game may be gone.
    with suppress(IntegrityError), transaction.atomic():
        if not StoredReview.objects.filter(game=game).update(packed=packed):
            StoredReview.objects.create(game=game, packed=packed)
    return unpack_review(packed, game.board, game.entries())
