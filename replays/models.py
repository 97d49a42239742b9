"""Reviews of games, the files that games were imported from, and boards played from a link."""

import uuid
from functools import cached_property

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import Player
from games.engine import Board
from games.engine.packing import unpack_board
from games.models import Game


class StoredReview(models.Model):
    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"Review of {self.game_id}"


class ImportedFile(models.Model):
    """All that is kept of a replay file beside its game: enough to know it if it comes again."""

    game = models.OneToOneField(
        Game, models.CASCADE, primary_key=True, related_name="imported_file"
    )
    digest = models.CharField("SHA-256", max_length=64)
    imported_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["digest"], name="imported_file_digest")]

    def __str__(self) -> str:
        return f"File of {self.game_id}"


class LinkedBoard(models.Model):
    """A board that was shared from a game, or imported. Whoever has its address may play it.

    Its id is not its game's, so the link gives away nothing but the board and the time.
    """

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    owner = models.ForeignKey(Player, models.CASCADE, related_name="linked_boards")
    game = models.ForeignKey(Game, models.CASCADE, null=True, blank=True, related_name="links")
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    layout = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)
    # A shared board lasts as long as its game.
    expires_at = models.DateTimeField(null=True, blank=True, db_index=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(game__isnull=False) | Q(expires_at__isnull=False),
                name="an_import_expires",
            )
        ]

    def __str__(self) -> str:
        return f"{'Shared' if self.game_id else 'Imported'} {self.width} × {self.height} board"

    def get_absolute_url(self) -> str:
        return reverse("linked-board", args=[self.pk])

    @cached_property
    def board(self) -> Board:
        return unpack_board(self.width, self.height, self.layout)
