"""Reviews of games, and boards that are played from a link."""

from django.db import models

from games.models import Game


class StoredReview(models.Model):
    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"Review of {self.game_id}"
