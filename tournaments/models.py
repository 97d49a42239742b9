"""Tournaments, their boards and entrants, and which games were played in them.

An entrant's score follows from their games. Only `tournaments.scoring` writes it. Places are
never stored: they are the order of the scores.
"""

from datetime import datetime
from enum import StrEnum
from functools import cached_property

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import Player
from core.codes import Codes
from games.engine import LEVELS, Board, Level
from games.engine.packing import unpack_board
from games.models import LEVEL_CHOICES, Game, Style
from stats.models import Group

LONGEST_NAME = 60
CODES = Codes("tournament", length=8)


def new_code() -> str:
    return CODES.new()


class Format(models.TextChoices):
    """Each is also the key of its mode."""

    BEST_TIMES = "best-times", "Best times"
    SAME_BOARDS = "same-boards", "Same boards"


class Audience(models.TextChoices):
    SITE = "site", "Site-wide"
    GROUP = "group", "Group"
    PRIVATE = "private", "Private"


class Repeat(models.TextChoices):
    DAILY = "daily"
    WEEKLY = "weekly"


class State(StrEnum):
    UPCOMING = "upcoming"
    RUNNING = "running"
    CLOSING = "closing"
    """The window is over, and a job is about to close it. Its boards are still a secret."""
    FINISHED = "finished"
    CANCELLED = "cancelled"
    VOID = "void"


class Series(models.Model):
    """Tournaments that repeat. Each is a copy of the one before it."""

    code = models.CharField(max_length=CODES.length, unique=True, default=new_code, editable=False)
    repeat = models.CharField(max_length=10, choices=Repeat)
    # Both as the organiser gave them, since a change of the clocks can move or cut one tournament.
    local_time = models.TimeField()
    minutes = models.PositiveIntegerField()
    stopped = models.BooleanField(default=False)
    is_default = models.BooleanField("the site's own", default=False)
    # For the site's own: the site's time zone when a job last looked.
    site_zone = models.CharField(max_length=64, default="", db_default="")

    class Meta:
        default_permissions = ()
        verbose_name_plural = "series"
        constraints = [
            models.UniqueConstraint(
                fields=["is_default"], condition=Q(is_default=True), name="one_default_series"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_repeat_display()} series {self.code}"

    def get_absolute_url(self) -> str:
        return reverse("tournaments:series", args=[self.code])


class Tournament(models.Model):
    """Its code is its address, and all that guards a private one."""

    code = models.CharField(max_length=CODES.length, unique=True, default=new_code, editable=False)
    name = models.CharField(max_length=LONGEST_NAME)
    audience = models.CharField(max_length=10, choices=Audience)
    # Both may go while the results stay.
    group = models.ForeignKey(Group, models.SET_NULL, null=True, related_name="tournaments")
    organiser = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="organised")
    series = models.ForeignKey(Series, models.SET_NULL, null=True, related_name="tournaments")

    format = models.CharField(max_length=12, choices=Format)
    style = models.CharField(max_length=10, choices=Style)
    # At each level: in Best times the wins that count, and in Same boards the boards.
    easy = models.PositiveSmallIntegerField(default=0)
    medium = models.PositiveSmallIntegerField(default=0)
    hard = models.PositiveSmallIntegerField(default=0)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    time_zone = models.CharField(max_length=64, default="UTC")

    created_at = models.DateTimeField(default=timezone.now)
    # From then on no game starts, and no board is a secret. Cancelling closes it too.
    closed_at = models.DateTimeField(null=True)
    cancelled = models.BooleanField(default=False)
    voided = models.BooleanField(default=False)
    # When `lifecycle.advance` next has something to do for it.
    due_at = models.DateTimeField(null=True, default=timezone.now)

    class Meta:
        default_permissions = ("view",)
        constraints = [
            models.CheckConstraint(
                condition=Q(starts_at__lt=F("ends_at")), name="tournament_ends_after_start"
            ),
            models.UniqueConstraint(fields=["series", "starts_at"], name="one_tournament_a_start"),
        ]
        indexes = [
            models.Index(
                fields=["due_at"], condition=Q(due_at__isnull=False), name="tournament_due"
            ),
            models.Index(fields=["audience", "-ends_at"], name="tournament_listed"),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("tournaments:tournament", args=[self.code])

    @property
    def spaced_code(self) -> str:
        """The code as it is shown to someone who will type it."""
        return f"{self.code[:4]}-{self.code[4:]}"

    @property
    def run_by(self) -> Player | None:
        """A group's tournament passes on with the group."""
        return self.group.owner if self.group else self.organiser

    @property
    def state(self) -> State:
        return self.state_at(timezone.now())

    def state_at(self, moment: datetime) -> State:
        if self.cancelled or self.voided:
            return State.CANCELLED if self.cancelled else State.VOID
        if self.closed_at:
            return State.FINISHED
        if moment < self.starts_at:
            return State.UPCOMING
        return State.RUNNING if moment < self.ends_at else State.CLOSING

    @property
    def is_open(self) -> bool:
        """Whether a player can still enter."""
        return self.state in (State.UPCOMING, State.RUNNING)

    @property
    def has_same_boards(self) -> bool:
        return self.format == Format.SAME_BOARDS

    @property
    def keeps_secret(self) -> bool:
        return self.has_same_boards and self.closed_at is None

    @property
    def counts(self) -> dict[Level, int]:
        """The levels that it uses, the easiest first, with how many of each."""
        return {level: count for level in LEVELS.values() if (count := getattr(self, level.key))}

    @property
    def most_wins(self) -> int:
        return self.easy + self.medium + self.hard

    @property
    def board_order(self) -> list[tuple[Level, int]]:
        """Same boards, as they are played: each one's level, and its number within that level."""
        return [(level, n) for level, count in self.counts.items() for n in range(1, count + 1)]


class TournamentBoard(models.Model):
    """One of Same boards. It is numbered within its level, so no edit makes it the wrong size."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="boards", db_index=False
    )
    level = models.CharField(max_length=10, choices=LEVEL_CHOICES)
    number = models.PositiveSmallIntegerField()
    layout = models.BinaryField()

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["tournament", "level", "number"], name="one_tournament_board_a_number"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_level_display()} board {self.number} of {self.tournament_id}"

    @cached_property
    def board(self) -> Board:
        level = LEVELS[self.level]
        return unpack_board(level.width, level.height, self.layout)


class Entrant(models.Model):
    """A player's part in a tournament. It is written only with the player's row locked."""

    tournament = models.ForeignKey(
        Tournament, models.CASCADE, related_name="entrants", db_index=False
    )
    player = models.ForeignKey(Player, models.CASCADE, related_name="tournament_entries")
    joined_at = models.DateTimeField(default=timezone.now)
    # By the organiser. The row stays, so that they cannot enter again.
    removed = models.BooleanField(default=False)

    wins = models.PositiveSmallIntegerField(default=0)
    time_ms = models.PositiveBigIntegerField(default=0)
    cells = models.PositiveIntegerField(default=0)
    # The end of the last game in the score. Without one there is no score, and no place.
    finished_at = models.DateTimeField(null=True)
    # The games in the score, each a `scoring.Part`.
    parts = models.JSONField(default=list)

    # Their last notice: `notices.STARTED`, or what it said of the end.
    told = models.CharField(max_length=20, blank=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["tournament", "player"], name="enter_tournament_once")
        ]
        indexes = [
            models.Index(
                fields=["tournament", "-wins", "time_ms", "-cells", "finished_at", "id"],
                condition=Q(finished_at__isnull=False),
                name="entrant_order",
            )
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.tournament}"


class Attempt(models.Model):
    """Ties a game to its tournament."""

    game = models.OneToOneField(
        Game, models.CASCADE, primary_key=True, related_name="tournament_attempt"
    )
    entrant = models.ForeignKey(Entrant, models.CASCADE, related_name="attempts", db_index=False)
    # Same boards only: which board, from 1, and how many safe cells were open at the end.
    number = models.PositiveSmallIntegerField(null=True)
    cells = models.PositiveSmallIntegerField(default=0)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["entrant", "number"], name="one_attempt_a_board")
        ]

    def __str__(self) -> str:
        return f"Attempt {self.game_id}"
