"""Rooms, who sits in them, the rounds played there, and ratings."""

from datetime import timedelta
from functools import cached_property

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from accounts.models import Player
from core.clock import SteadyClockModel
from games.models import LEVEL_CHOICES, Game, Standing, Style
from rooms.races.bots import PACES

LONGEST_ROOM_NAME = 40
SETTLED_AFTER = 5


class Kind(models.TextChoices):
    """These are also the modes of the rooms' games."""

    RACE = "race"
    COOP = "coop", "Co-op"


class Access(models.TextChoices):
    OPEN = "open"
    PRIVATE = "private"
    QUICK = "quick", "Quick match"


class Finish(models.TextChoices):
    CLEARED = "cleared"
    MINE = "mine", "Hit a mine"
    TIME = "time", "Out of time"
    LEFT = "left"


class CalledOff(models.TextChoices):
    """Who did not arrive for a quick match, from one member's side."""

    SELF = "self"
    RIVAL = "rival"


class Room(models.Model):
    """Its row is the lock for its members, its rounds and the endings of their games."""

    code = models.CharField(max_length=6, unique=True, editable=False)
    name = models.CharField(max_length=LONGEST_ROOM_NAME)
    kind = models.CharField(max_length=4, choices=Kind)
    access = models.CharField(max_length=7, choices=Access)
    creator = models.ForeignKey(
        Player, models.SET_NULL, null=True, blank=True, related_name="rooms_created"
    )
    level = models.CharField(max_length=10, choices=LEVEL_CHOICES)
    style = models.CharField(max_length=10, choices=Style, default=Style.NO_GUESS)
    width = models.PositiveSmallIntegerField()
    height = models.PositiveSmallIntegerField()
    mines = models.PositiveSmallIntegerField()
    seeking = models.BooleanField("waiting for a quick match", default=False)
    # Set while both players of a quick match are ready and its countdown has not begun.
    matched_at = models.DateTimeField(null=True, blank=True)
    # Goes up with every change, so that a worker can tell that it missed a broadcast.
    version = models.PositiveIntegerField(default=1)
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["level"], condition=Q(seeking=True), name="one_quick_queue_a_level"
            )
        ]
        indexes = [models.Index(fields=["closed_at"], name="room_closed")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("rooms:room", args=[self.code])

    @property
    def capacity(self) -> int:
        if self.kind == Kind.COOP:
            return 8
        return 2 if self.access == Access.QUICK else 16

    def running_round(self) -> "Round | None":
        return self.rounds.filter(ended_at=None).first()


class Member(models.Model):
    """A player's place in a room. It is kept while they are away, unless a newcomer needs it."""

    room = models.ForeignKey(Room, models.CASCADE, related_name="members", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="room_seats")
    # None for someone whom the host removed: the row stays to keep them out.
    seat = models.PositiveSmallIntegerField(null=True, blank=True)
    ready = models.BooleanField(default=False)
    present = models.BooleanField(default=True)
    in_view = models.BooleanField("has the room's page open and in view", default=False)
    seen_at = models.DateTimeField(default=timezone.now)
    # Kept to tell them, until they are ready for another race.
    called_off = models.CharField(max_length=5, choices=CalledOff, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["room", "player"], name="one_place_a_player"),
            models.UniqueConstraint(fields=["room", "seat"], name="one_player_a_seat"),
        ]

    def __str__(self) -> str:
        return f"{self.player} in {self.room}"


class Round(SteadyClockModel):
    """One race, or one co-op board. It outlives its room, as history."""

    room = models.ForeignKey(Room, models.SET_NULL, null=True, blank=True, related_name="rounds")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=4, choices=Kind)
    access = models.CharField(max_length=7, choices=Access)
    level = models.CharField(max_length=10, choices=LEVEL_CHOICES)
    rated = models.BooleanField(default=False)
    annulled = models.BooleanField("its changes of rating are taken back", default=False)
    called_off = models.BooleanField("a racer never arrived, so nobody is placed", default=False)
    safe_cells = models.PositiveSmallIntegerField()
    opening_cells = models.PositiveSmallIntegerField()
    starts_at = models.DateTimeField()
    deadline = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["room"], condition=Q(ended_at=None), name="one_running_round_a_room"
            )
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} {self.number} of room {self.room_id}"

    @property
    def limit_ms(self) -> int | None:
        if self.deadline is None:
            return None
        return (self.deadline - self.starts_at) // timedelta(milliseconds=1)

    @cached_property
    def cells_opened(self) -> int:
        return sum(self.entrants.values_list("opened", flat=True))

    @property
    def cells_to_open(self) -> int:
        return self.safe_cells - self.opening_cells

    def percent(self, opened: int) -> int:
        """Measure progress from the opening, which everyone is given. Any cell makes it 1."""
        if not self.cells_to_open:
            return 100
        gained = opened - self.opening_cells
        return max(1, 100 * gained // self.cells_to_open) if gained > 0 else 0


class Entrant(models.Model):
    """Someone's part in a round. Each racer has a game; co-op partners share one."""

    round = models.ForeignKey(Round, models.CASCADE, related_name="entrants")
    # None for a bot, and for a player who has since been deleted.
    player = models.ForeignKey(
        Player, models.SET_NULL, null=True, blank=True, related_name="entries"
    )
    game = models.ForeignKey(Game, models.SET_NULL, null=True, blank=True, related_name="entrants")
    seat = models.PositiveSmallIntegerField()
    bot_pace = models.CharField(max_length=10, blank=True)
    # The bot's whole game as a packed log. The clock decides how much of it has been played.
    bot_plan = models.BinaryField(null=True)

    finish = models.CharField(max_length=7, choices=Finish, blank=True)
    opened = models.PositiveSmallIntegerField("cells opened", default=0)
    beacons = models.PositiveSmallIntegerField("beacons set on mines", default=0)
    time_ms = models.PositiveBigIntegerField(null=True, blank=True)
    place = models.PositiveSmallIntegerField(null=True, blank=True)
    points = models.PositiveSmallIntegerField("rivals beaten", default=0)
    rating = models.IntegerField("rating afterwards", null=True, blank=True)
    rating_change = models.IntegerField(null=True, blank=True)
    # What the race did to their rating, kept so that it can be taken back: a `ratings.Step`.
    rating_step = models.JSONField(null=True, blank=True)
    # The game's, copied so that a ruling outlives the account that it was about.
    standing = models.CharField(max_length=12, choices=Standing, default=Standing.COUNTED)

    class Meta:
        ordering = ["seat"]
        constraints = [models.UniqueConstraint(fields=["round", "seat"], name="one_entrant_a_seat")]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        if self.bot_pace:
            return f"{PACES[self.bot_pace].name} bot"
        return self.player.name if self.player else "Deleted player"

    @property
    def disqualified(self) -> bool:
        return self.standing == Standing.DISQUALIFIED

    @property
    def opened_by_moves(self) -> int:
        """A racer's cells beyond the opening, which is what their percentage counts."""
        return max(0, self.opened - self.round.opening_cells)

    @property
    def percent(self) -> int:
        """A racer's final progress, or a partner's share of what the team opened."""
        if self.round.kind == Kind.RACE:
            return self.round.percent(self.opened)
        total = self.round.cells_opened
        return round(100 * self.opened / total) if total else 0


class Rating(models.Model):
    """An account's strength in quick matches: OpenSkill's estimate, and its doubt."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="race_rating")
    mu = models.FloatField(default=25)
    sigma = models.FloatField(default=25 / 3)
    races = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["-mu"], name="ladder")]

    def __str__(self) -> str:
        return f"{self.player}: {self.points}"

    @property
    def points(self) -> int:
        """The figure that players see. It leaves the doubt out, so a loss never raises it."""
        return round(1500 + 40 * (self.mu - 25))

    @property
    def provisional(self) -> bool:
        return self.races < SETTLED_AFTER


class Uptime(models.Model):
    """One row: since when the site has run without a break. An outage is nobody's absence."""

    since = models.DateTimeField()
    checked_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Up since {self.since}"
