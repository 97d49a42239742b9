from django.db import models

from accounts.models import Player


class LessonProgress(models.Model):
    """How far a player is in one lesson of the course."""

    pk = models.CompositePrimaryKey("player", "lesson")
    player = models.ForeignKey(Player, models.CASCADE, related_name="lessons", db_index=False)
    lesson = models.SlugField(max_length=24, db_index=False)
    # Boards are numbered. Those below this one are over, so no answer on them counts.
    next_board = models.PositiveIntegerField(default=0)
    missed_board = models.PositiveIntegerField(null=True)  # The last that had a wrong answer.
    solved = models.PositiveIntegerField(default=0)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.lesson
