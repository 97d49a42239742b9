"""Sharing and importing boards, and who may play them."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from accounts.models import Player
from core.refusals import Refusal
from games.engine import Board
from games.engine.packing import pack_board
from games.models import Game
from games.visibility import daily_is_secret, layout_is_released, seat_of
from replays.models import LinkedBoard

KEPT_UNPLAYED = timedelta(days=7)
KEPT_AFTER_PLAY = timedelta(days=180)


def _link(owner: Player, board: Board, game: Game | None) -> LinkedBoard:
    """Return the owner's link to this board, which is not yet saved if it is new."""
    # The lock makes a double click end in one link.
    Player.objects.select_for_update(no_key=True).filter(pk=owner.pk).exists()
    size = {"width": board.width, "height": board.height}
    fields = {"owner": owner, "game": game, "layout": pack_board(board), **size}
    return LinkedBoard.objects.filter(**fields).first() or LinkedBoard(**fields)


@transaction.atomic
def share_board(*, game: Game, by: Player | None) -> LinkedBoard:
    if by is None or seat_of(by, game) is None or not layout_is_released(game):
        raise Refusal("forbidden", "Only those who played a finished game can share its board.")
    if game.rules.private and not game.rules.shareable:
        raise Refusal("forbidden", "This game is for your eyes only, so it cannot be shared.")
    link = _link(by, game.board, game)
    link.save()
    return link


@transaction.atomic
def import_board(*, board: Board, by: Player) -> LinkedBoard:
    """A board that is imported again keeps its address, and counts as new."""
    link = _link(by, board, None)
    link.created_at = timezone.now()
    soonest = link.created_at + KEPT_UNPLAYED
    link.expires_at = max(link.expires_at or soonest, soonest)
    link.save()
    return link


def note_play(*, link: LinkedBoard) -> None:
    imported = LinkedBoard.objects.filter(pk=link.pk, game=None)
    imported.update(expires_at=timezone.now() + KEPT_AFTER_PLAY)


def check_may_play(viewer: Player | None, link: LinkedBoard) -> None:
    """The owner has waived their privacy for this board, but cannot waive the Daily's secret."""
    if link.game and link.game.daily and daily_is_secret(link.game.daily, viewer):
        raise Refusal(
            "forbidden",
            "This is a Daily's board. It opens once your own first attempt at that Daily has"
            " ended, or its ranking has closed.",
        )
