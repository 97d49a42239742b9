"""What the trainer found in a player's own games. Both rows go with their game."""

import uuid

from django.db import models
from django.urls import reverse

from accounts.models import Player
from games.engine import Technique
from games.models import Game


class ExaminedGame(models.Model):
    """How often each pattern came up for one player in one game, and how often they missed it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="examined", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    played_at = models.DateTimeField()
    # Both are by `Technique`, and empty for a game that does not count.
    seen = models.JSONField(default=dict)
    missed = models.JSONField(default=dict)
    # Set while the work is under way or has failed: when another request may take it up.
    retry_at = models.DateTimeField(null=True, blank=True)
    tries = models.PositiveSmallIntegerField(default=1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "game"], name="examined_once")]

    def __str__(self) -> str:
        return f"Patterns in {self.game_id}"


class Mistake(models.Model):
    """A needless guess or a long hesitation, as a puzzle that only its player can open."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="mistakes", db_index=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    # The entry of the game's log, and the cell of its board that was safe just before it.
    number = models.PositiveIntegerField()
    x = models.PositiveSmallIntegerField()
    y = models.PositiveSmallIntegerField()
    technique = models.CharField(max_length=12)
    fatal = models.BooleanField(default=False)
    # 0 for a guess.
    waited_ms = models.PositiveIntegerField(default=0)
    packed = models.BinaryField()
    # When its game was played or imported.
    added_at = models.DateTimeField()

    # None once it is learnt.
    due_at = models.DateTimeField(null=True, blank=True)
    # Which of `schedule.WAITS` it was last given, from 1. It is 0 until it has been missed.
    stage = models.PositiveSmallIntegerField(default=0)
    # How many showings have been counted. A form names its showing, and so counts once.
    showings = models.PositiveIntegerField(default=0)
    last_result = models.CharField(max_length=6, blank=True)
    nudged = models.BooleanField("nudged in this showing", default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "game", "number"], name="one_mistake_a_move")
        ]

    def __str__(self) -> str:
        return f"Mistake at move {self.number} of {self.game_id}"

    def get_absolute_url(self) -> str:
        return reverse("learn:mistake", args=[self.pk])

    @property
    def moment_url(self) -> str:
        return f"{self.game.get_absolute_url()}#move={self.number - 1}"

    @property
    def own_move(self) -> int:
        """As the replay counts, which leaves out the moves that were dealt."""
        return self.number - self.game.head_start

    @property
    def game_title(self) -> str:
        return self.game.rules.title(self.game)

    @property
    def kind(self) -> str:
        if self.waited_ms:
            return f"Hesitation of {self.waited_ms / 1000:.0f} s"
        return "Fatal needless guess" if self.fatal else "Needless guess"

    @property
    def pattern(self) -> str:
        return Technique(self.technique).label
