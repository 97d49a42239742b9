"""Links that let people sign up."""

from datetime import datetime

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from accounts.models import User
from stats.models import Group

LONGEST_NOTE = 100
MOST_USES = 5000
MOST_DAYS = 365


class State(models.TextChoices):
    LIVE = "live"
    USED_UP = "used_up", "Used up"
    EXPIRED = "expired"
    WITHDRAWN = "withdrawn"


class InvitationQuerySet(models.QuerySet["Invitation"]):
    def live(self) -> "InvitationQuerySet":
        return self.filter(withdrawn_at=None, uses_left__gt=0, expires_at__gt=timezone.now())

    def ended_before(self, moment: datetime) -> "InvitationQuerySet":
        return self.filter(Q(expires_at__lt=moment) | Q(withdrawn_at__lt=moment))


class Invitation(models.Model):
    """It is the site's, so it outlives its maker's account and its group."""

    digest = models.CharField(max_length=64, unique=True, editable=False)
    note = models.CharField(max_length=LONGEST_NOTE)
    uses = models.PositiveIntegerField()
    uses_left = models.PositiveIntegerField()
    group = models.ForeignKey(Group, models.SET_NULL, null=True, blank=True, related_name="+")
    made_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="invitations_made")
    made_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    withdrawn_at = models.DateTimeField(null=True, blank=True)

    objects = InvitationQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=Q(uses_left__lte=F("uses")), name="no_extra_uses")
        ]

    def __str__(self) -> str:
        return self.note

    @property
    def state(self) -> State:
        if self.withdrawn_at:
            return State.WITHDRAWN
        if not self.uses_left:
            return State.USED_UP
        return State.LIVE if timezone.now() < self.expires_at else State.EXPIRED


class Use(models.Model):
    """Whom an invitation let in, for an administrator whose link has gone astray."""

    invitation = models.ForeignKey(Invitation, models.CASCADE, related_name="spent")
    user = models.OneToOneField(User, models.CASCADE, related_name="invitation_use")

    def __str__(self) -> str:
        return f"{self.user} by {self.invitation}"
