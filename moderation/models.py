"""Checks on wins, the queue of cases, what players are told, and the audit log."""

from typing import Any, NoReturn

from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models import Player, User
from games.models import Game

LONGEST_REASON = 500
LONGEST_STATEMENT = 1000


class Check(models.Model):
    """A win that would rank. It waits here for the fair-play check, and then keeps its evidence."""

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="fair_play")
    queued_at = models.DateTimeField(default=timezone.now)
    failures = models.PositiveSmallIntegerField(default=0)
    claimed_at = models.DateTimeField(null=True)
    checked_at = models.DateTimeField(null=True)
    luck = models.FloatField(default=0)
    findings = models.JSONField(default=list)
    figures = models.JSONField(default=list)

    class Meta:
        default_permissions = ()
        indexes = [
            models.Index(
                fields=["failures", "queued_at"], condition=Q(checked_at=None), name="check_waiting"
            )
        ]

    def __str__(self) -> str:
        return f"Check of {self.game_id}"


class Topic(models.TextChoices):
    RESULT = "result", "Result"
    PLAYER = "player", "Player's name"
    GROUP = "group", "Group's name"
    ROOM = "room", "Room's name"
    TOURNAMENT = "tournament", "Tournament's name"


class Case(models.Model):
    """All that was raised about one thing. A new hold, report or appeal opens it again."""

    topic = models.CharField(max_length=10, choices=Topic)
    # No foreign key, so that a report outlives the room, group or tournament that it is about.
    subject_id = models.CharField(max_length=40)
    title = models.CharField(max_length=120)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="cases")
    game = models.OneToOneField(Game, models.CASCADE, null=True, related_name="case")
    opened_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)
    decision = models.CharField(max_length=40, blank=True)
    appealed_at = models.DateTimeField(null=True)
    appeal = models.TextField(blank=True)

    class Meta:
        default_permissions = ("view",)
        permissions = [
            ("judge", "Can clear cases, and disqualify and restore results"),
            ("rename", "Can rename players, groups, rooms and tournaments"),
            ("suspend", "Can suspend players and lift suspensions"),
            ("close_room", "Can close rooms"),
            ("void_daily", "Can void a Daily"),
            ("void_tournament", "Can void a tournament"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["topic", "subject_id"], name="one_case_a_subject")
        ]
        indexes = [
            models.Index(fields=["opened_at"], condition=Q(closed_at=None), name="case_waiting"),
            models.Index(fields=["-closed_at"], name="case_decided"),
        ]

    def __str__(self) -> str:
        return self.title

    @property
    def is_open(self) -> bool:
        return self.closed_at is None


class Report(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="reports", db_index=False)
    reporter = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="reports")
    # The name as it was then. Once it has changed, the same player may report it again.
    name = models.CharField(max_length=120, blank=True)
    text = models.TextField(blank=True)
    made_at = models.DateTimeField(default=timezone.now)
    # Its author has been told of an action, and is not told of a later one.
    thanked = models.BooleanField(default=False, db_default=False)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["case", "reporter", "name"], name="one_report_each")
        ]

    def __str__(self) -> str:
        return f"Report on {self.case}"


class Notice(models.Model):
    """Waits in its player's inbox until they dismiss it."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="notices")
    game = models.ForeignKey(Game, models.CASCADE, null=True, related_name="+")
    text = models.TextField()
    # The path of the page that it is about. Newer word with the same link replaces it.
    link = models.CharField(max_length=60, default="", db_default="")
    good_news = models.BooleanField(default=False)
    made_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.text


class Act(models.TextChoices):
    HOLD = "hold", "Held for review"
    CLEAR = "clear", "Cleared"
    DISQUALIFY = "disqualify", "Disqualified"
    UPHOLD = "uphold", "Disqualification upheld"
    RESTORE = "restore", "Restored"
    RENAME = "rename", "Renamed"
    SUSPEND = "suspend", "Suspended"
    LIFT = "lift", "Suspension lifted"
    CLOSE_ROOM = "close-room", "Room closed"
    VOID = "void", "Daily voided"
    UNVOID = "unvoid", "Daily reinstated"
    VOID_TOURNAMENT = "void-event", "Tournament voided"
    UNVOID_TOURNAMENT = "unvoid-event", "Tournament reinstated"
    CANCEL_TOURNAMENT = "cancel-event", "Tournament cancelled"
    REMOVE_ENTRANT = "remove-entry", "Entrant removed"
    READMIT = "readmit", "Entrant let back in"
    FORFEIT = "forfeit", "Own attempt forfeited"
    APPOINT = "appoint", "Made a moderator"
    DISMISS = "dismiss", "No longer a moderator"
    FIRST_ADMIN = "first-admin", "Became the first administrator"
    INVITE = "invite", "Invitation made"
    WITHDRAW = "withdraw", "Invitation withdrawn"
    ADD_ACCOUNT = "add-account", "Account added"
    MAKE_LINK = "make-link", "One-time link made"
    REMOVE_FACTOR = "remove-2fa", "Second factor removed"
    EXPORT = "export", "Account exported"
    DELETE = "delete", "Account deleted"
    EDIT_SITE = "edit-site", "Site changed"


class AuditRecord(models.Model):
    """Who did what to whom, and why. It keeps their names, so it outlives their accounts."""

    at = models.DateTimeField("when", default=timezone.now)
    act = models.CharField("action", max_length=12, choices=Act)
    moderator = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    moderator_name = models.CharField("by", max_length=40)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="audit_records")
    player_name = models.CharField("player", max_length=40, blank=True)
    # What a search for the name finds, once the account has gone or has another.
    player_key = models.TextField(blank=True, db_index=True)
    game = models.ForeignKey(Game, models.SET_NULL, null=True, related_name="+")
    subject = models.CharField(max_length=60, db_index=True)
    title = models.CharField("what", max_length=120)
    detail = models.CharField(max_length=200, blank=True)
    reason = models.TextField()

    class Meta:
        default_permissions = ("view",)
        verbose_name_plural = "audit log"
        indexes = [models.Index(fields=["-at"], name="audit_newest")]
        constraints = [models.CheckConstraint(condition=~Q(reason=""), name="audit_has_a_reason")]

    def __str__(self) -> str:
        return f"{self.get_act_display()}: {self.title}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError("An audit record cannot be changed.")
        super().save(*args, **kwargs)

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("An audit record cannot be deleted.")


class DayTotals(models.Model):
    """One day on admin's charts. It names nobody, so it stays when an account is deleted."""

    day = models.DateField(primary_key=True)
    # The day is counted again if the site's has changed.
    time_zone = models.TextField()
    counted_at = models.DateTimeField()
    players = models.PositiveIntegerField()
    sign_ups = models.PositiveIntegerField()
    games = models.PositiveIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Totals of {self.day}"


class DailyResult(Game):
    """A first attempt at a Daily, under a name of its own in admin."""

    class Meta:
        proxy = True
        default_permissions = ("view",)
        verbose_name = "Daily result"
