"""Games, their logs, and the Daily's boards."""

import uuid
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Q
from django.urls import reverse

from accounts.models import Player
from core.clock import SteadyClockModel
from games import days
from games.engine import LEVELS, Board
from games.engine.log import Entry, Kind
from games.engine.packing import unpack_board, unpack_log

if TYPE_CHECKING:
    from games.modes import Mode

CUSTOM = "custom"
LEVEL_CHOICES = [*((level.key, level.name) for level in LEVELS.values()), (CUSTOM, "Custom")]


class Style(models.TextChoices):
    CLASSIC = "classic", "Classic"
    NO_GUESS = "no-guess", "No-guess"


class Outcome(models.TextChoices):
    PLAYING = "playing"
    WON = "won"
    LOST = "lost"
    ABANDONED = "abandoned"  # Resigned, replaced, expired or out of time. It counts as a loss.


class Standing(models.TextChoices):
    COUNTED = "counted"
    HELD = "held", "Held for review"
    DISQUALIFIED = "disqualified"


class DailyBoard(models.Model):
    """Everybody's board for one day and level."""

    date = models.DateField()
    level = models.CharField(max_length=10, choices=LEVEL_CHOICES)
    layout = models.BinaryField()
    voided = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["date", "level"], name="one_board_a_day")]

    def __str__(self) -> str:
        return f"{self.get_level_display()} Daily of {self.date}"

    @cached_property
    def board(self) -> Board:
        level = LEVELS[self.level]
        return unpack_board(level.width, level.height, self.layout)

    @property
    def closes_at(self) -> datetime:
        return days.ranking_closes(self.date)


class Game(SteadyClockModel):
    """A layout and a log. Ask `games.visibility.sight` before showing any of it to anybody."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    # Nobody owns a co-op game: its mode knows who sits at it.
    player = models.ForeignKey(
        Player, models.CASCADE, null=True, blank=True, related_name="games", db_index=False
    )
    mode = models.CharField(max_length=12)
    # A player has one running game in each slot. Games without one replace nothing.
    slot = models.CharField(max_length=20, blank=True)
    level = models.CharField(max_length=10, choices=LEVEL_CHOICES)
    style = models.CharField(max_length=10, choices=Style)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    mines = models.PositiveSmallIntegerField()
    layout = models.BinaryField()
    three_bv = models.PositiveSmallIntegerField("3BV")
    practice = models.BooleanField(default=False)
    signed_in = models.BooleanField("started signed in", default=False)
    # Set on every game that has a Daily's mines, practice too, so that the spoiler rule follows it.
    daily = models.ForeignKey(
        DailyBoard, models.PROTECT, null=True, blank=True, related_name="games", db_index=False
    )
    # Counts from 1 among the player's games of that Daily on its own day; 0 for any other game.
    attempt = models.PositiveIntegerField(default=0)
    platform = models.PositiveSmallIntegerField(null=True, blank=True)
    # How many moves a game that began in mid-play was dealt with, and 0 for any other.
    head_start = models.PositiveIntegerField(default=0, db_default=0)
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField("last heartbeat")

    status = models.CharField(max_length=10, choices=Outcome, default=Outcome.PLAYING)
    standing = models.CharField(max_length=12, choices=Standing, default=Standing.COUNTED)
    ended_at = models.DateTimeField(null=True, blank=True)
    time_ms = models.PositiveBigIntegerField("time without stops", null=True, blank=True)
    ranked_ms = models.PositiveBigIntegerField("time with stops", null=True, blank=True)
    hints = models.PositiveSmallIntegerField(default=0)
    clicks = models.PositiveIntegerField(default=0)
    solved_three_bv = models.PositiveSmallIntegerField("solved 3BV", default=0)
    # A win in which no beacon was ever set. The database's default is for workers not yet upgraded.
    no_flags = models.BooleanField("NF", default=False, db_default=False)
    packed_log = models.BinaryField(null=True)

    class Meta:
        permissions = [("review_game", "Can see private players' games, to review them")]
        constraints = [
            models.UniqueConstraint(
                fields=["player", "slot"],
                condition=Q(status="playing") & ~Q(slot=""),
                name="one_running_game_a_slot",
            ),
            models.UniqueConstraint(
                fields=["daily", "player", "attempt"],
                condition=Q(attempt__gt=0),
                name="one_daily_attempt_a_number",
            ),
        ]
        indexes = [
            models.Index(fields=["player", "-started_at"], name="game_history"),
            models.Index(
                fields=["-started_at"], condition=Q(status="playing"), name="game_running"
            ),
            # For admin's lists.
            models.Index(fields=["-started_at"], name="game_newest"),
            models.Index(
                fields=["standing", "-started_at"],
                condition=~Q(standing="counted"),
                name="game_set_aside",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_level_display()} {self.mode} game {str(self.id)[:8]}"

    def get_absolute_url(self) -> str:
        return reverse("replay", args=[self.id])

    @cached_property
    def board(self) -> Board:
        return unpack_board(self.width, self.height, self.layout)

    @property
    def rules(self) -> "Mode":
        from games.modes import MODES  # Modes import the models.

        return MODES[self.mode]

    @property
    def running(self) -> bool:
        return self.status == Outcome.PLAYING

    @property
    def won(self) -> bool:
        return self.status == Outcome.WON

    @property
    def won_clean(self) -> bool:
        return self.won and not self.hints

    @property
    def could_rank(self) -> bool:
        """Whether a clean win is of a kind that ranks. It ignores 3BV, which is a secret."""
        return self.signed_in and not self.practice and self.rules.could_rank(self)

    @property
    def own_clicks(self) -> int:
        """A finished game's clicks, without those of its head start."""
        return self.clicks and self.clicks - self.head_start

    def has_board_of(self, other: "Game") -> bool:
        """Clients pick ids, so an id that was read earlier may be a deleted game's."""
        mine, theirs = ((game.width, game.height, bytes(game.layout)) for game in (self, other))
        return mine == theirs

    @property
    def log_bytes(self) -> bytes:
        """A finished game's packed log, to hand to another process."""
        return bytes(self.packed_log or b"")

    def entries(self) -> list[Entry]:
        """Return the log. For a game that may be ending right now, use `selectors.read_game`."""
        if self.packed_log is not None:
            return unpack_log(self.packed_log)
        rows = Move.objects.filter(game=self).order_by("number").values_list(*Entry._fields)
        return [Entry(Kind(kind), *rest) for kind, *rest in rows]


class Move(models.Model):
    """An `Entry` of a running game. Its key is the referee between tabs, partners and workers."""

    pk = models.CompositePrimaryKey("game_id", "number")
    game = models.ForeignKey(Game, models.CASCADE, related_name="moves", db_index=False)
    number = models.PositiveIntegerField()
    kind = models.PositiveSmallIntegerField()
    x = models.PositiveSmallIntegerField()
    y = models.PositiveSmallIntegerField()
    at = models.PositiveBigIntegerField()
    move_id = models.PositiveBigIntegerField()
    client_ms = models.PositiveBigIntegerField(null=True)
    seat = models.PositiveSmallIntegerField()
    tab = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"Move {self.number} of {self.game_id}"
