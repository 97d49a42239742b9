"""What games have earned, and who competes with whom.

`Totals`, `Platform`, `StreakDay`, `Placing` and `Band` follow from the games. Only
`stats.recording` writes them, and `rebuild_stats` makes them again.
"""

import secrets
import uuid

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import Player
from games.models import LEVEL_CHOICES, Game, Style

UNRANKED = 2**52
"""The score of someone who took part in a Daily without ranking. It sorts after any time."""

LONGEST_GROUP_NAME = 40
LONGEST_BOARD_KEY = 50
MASTERY_GAMES = 100


class Totals(models.Model):
    """A player's figures for one level and style, or for their first attempts at its Daily."""

    pk = models.CompositePrimaryKey("player", "mode", "level", "style")
    player = models.ForeignKey(Player, models.CASCADE, related_name="totals", db_index=False)
    mode = models.CharField(max_length=12)
    level = models.CharField(max_length=10, choices=LEVEL_CHOICES)
    style = models.CharField(max_length=10, choices=Style)
    started = models.PositiveIntegerField(default=0)
    won = models.PositiveIntegerField(default=0)
    won_ms = models.PositiveBigIntegerField(default=0)
    streak = models.PositiveIntegerField(default=0)
    best_streak = models.PositiveIntegerField(default=0)
    record_ms = models.PositiveBigIntegerField(null=True)
    record_game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="+")
    # The start of the last game in `streak`, which shows when another is counted out of order.
    counted_to = models.DateTimeField(null=True)
    # What the leaderboards of win streaks and mastery go on from, by their stricter rules.
    ranked_streak = models.PositiveIntegerField(default=0, db_default=0)
    # "W" or "L" for each of the latest games, the newest last.
    ranked_results = models.CharField(max_length=MASTERY_GAMES, default="", db_default="")

    class Meta:
        verbose_name_plural = "totals"

    def __str__(self) -> str:
        return f"{self.won} of {self.started} {self.level} {self.mode} games"

    @property
    def share_won(self) -> float | None:
        return self.won / self.started if self.started else None

    @property
    def average_ms(self) -> int | None:
        return round(self.won_ms / self.won) if self.won else None


class Platform(models.Model):
    """A player's best win of one platform of the Expedition."""

    pk = models.CompositePrimaryKey("player", "number")
    player = models.ForeignKey(Player, models.CASCADE, related_name="platforms", db_index=False)
    number = models.PositiveSmallIntegerField()
    star = models.BooleanField()
    best_ms = models.PositiveBigIntegerField()
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    # The first clean win that was started signed in, which the leaderboard of stars counts.
    ranked_game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="+")
    ranked_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Platform {self.number}"


class StreakDay(models.Model):
    """A day whose Daily the player won, with the first game that did it."""

    pk = models.CompositePrimaryKey("player", "day")
    player = models.ForeignKey(Player, models.CASCADE, related_name="streak_days", db_index=False)
    day = models.DateField()
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    won_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.day)


class Placing(models.Model):
    """A player's row on one leaderboard.

    The lower score leads, so counts are stored negated, and rates upside down.
    """

    pk = models.CompositePrimaryKey("player", "board")
    player = models.ForeignKey(Player, models.CASCADE, related_name="placings", db_index=False)
    board = models.CharField(max_length=LONGEST_BOARD_KEY)
    score = models.BigIntegerField()
    achieved_at = models.DateTimeField()
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    detail = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["board", "score", "achieved_at", "player"], name="placing_order")
        ]

    def __str__(self) -> str:
        return f"{self.score} on {self.board}"


class Band(models.Model):
    """How many of a leaderboard's scores lie from `floor` up to the next band's.

    A rank is a sum over a few hundred bands, where counting rows would grow with the site.
    """

    pk = models.CompositePrimaryKey("board", "floor")
    board = models.CharField(max_length=LONGEST_BOARD_KEY)
    floor = models.BigIntegerField()
    size = models.IntegerField()

    def __str__(self) -> str:
        return f"{self.size} from {self.floor} on {self.board}"


class Follow(models.Model):
    follower = models.ForeignKey(Player, models.CASCADE, related_name="follows", db_index=False)
    followed = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["follower", "followed"], name="follow_once"),
            models.CheckConstraint(condition=~Q(follower=F("followed")), name="follow_another"),
        ]

    def __str__(self) -> str:
        return f"{self.follower} follows {self.followed}"


def new_invite() -> str:
    return secrets.token_hex(12)


class Group(models.Model):
    """A family, a class or an office. Only its members can see it."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    name = models.CharField(max_length=LONGEST_GROUP_NAME)
    owner = models.ForeignKey(Player, models.CASCADE, related_name="owned_groups")
    invite = models.CharField(max_length=24, unique=True, default=new_invite, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("stats:group", args=[self.pk])


class Membership(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="memberships", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="memberships")
    joined_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "player"], name="join_once")]

    def __str__(self) -> str:
        return f"{self.player} in {self.group}"
