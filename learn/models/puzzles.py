"""The site's puzzles, and what each player has made of them."""

from django.db import models
from django.utils import timezone

from accounts.models import Player
from learn.engine.position import Puzzle

SETTLED_AFTER = 10


class Rated(models.Model):
    """OpenSkill's estimate and its doubt, on the scale of the points that players see."""

    mu = models.FloatField()
    sigma = models.FloatField()
    answered = models.PositiveIntegerField(default=0)
    solved = models.PositiveIntegerField(default=0)

    class Meta:
        abstract = True

    @property
    def points(self) -> int:
        return round(self.mu)

    @property
    def provisional(self) -> bool:
        return self.answered < SETTLED_AFTER


class StockPuzzle(Rated):
    """A puzzle that anyone may get. None is ever deleted, so a link to one stays valid."""

    code = models.CharField(max_length=16, unique=True)
    packed = models.BinaryField()
    technique = models.CharField(max_length=16)
    first_estimate = models.FloatField()

    class Meta:
        indexes = [
            models.Index(fields=["mu", "id"], name="puzzle_by_rating"),
            models.Index(fields=["technique", "mu", "id"], name="puzzle_by_pattern"),
        ]

    def __str__(self) -> str:
        return self.code

    @property
    def position(self) -> Puzzle:
        return Puzzle.unpack(self.packed)


class PuzzleRating(Rated):
    """Made at a player's first rated answer."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="puzzle_rating")

    def __str__(self) -> str:
        return f"{self.player}: {self.points}"


class PuzzleAttempt(models.Model):
    """A player's first and latest try at a puzzle. A cell is `[x, y]`; only an answer has one."""

    player = models.ForeignKey(
        Player, models.CASCADE, related_name="puzzle_attempts", db_index=False
    )
    puzzle = models.ForeignKey(StockPuzzle, models.CASCADE, related_name="attempts")
    first_verdict = models.CharField(max_length=8)
    first_cell = models.JSONField(null=True)
    first_at = models.DateTimeField(default=timezone.now)
    rating_change = models.SmallIntegerField(null=True)
    last_verdict = models.CharField(max_length=8)
    last_cell = models.JSONField(null=True)
    last_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["player", "puzzle"], name="one_attempt_at_a_puzzle")
        ]
        indexes = [models.Index(fields=["player", "last_at"], name="latest_puzzle_attempt")]

    def __str__(self) -> str:
        return f"{self.player} at {self.puzzle}"
