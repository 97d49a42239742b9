"""A game's review: computed on first asking, in another process, and then kept."""

from contextlib import suppress

from django.db import IntegrityError, transaction

from core import workshop
from games.engine.review import Review, review_game
from games.engine.review_packing import pack_review, unpack_review
from games.models import Game
from replays.models import StoredReview


def review_of(game: Game) -> Review:
    """Return a finished game's review. The first call blocks: keep it off the play path."""
    if game.running:
        raise ValueError(f"{game} is still running.")
    entries = game.entries()
    packed = StoredReview.objects.filter(game=game).values_list("packed", flat=True).first()
    if packed is None:
        review = workshop.background.run_blocking(review_game, game.board, entries)
        packed = pack_review(review, entries)
        # Another worker may have stored the same review, or the game may be gone.
        with suppress(IntegrityError), transaction.atomic():
            StoredReview.objects.create(game=game, packed=packed)
    return unpack_review(packed, game.board, entries)
