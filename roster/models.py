"""One-time links that set an account's password."""

import hashlib
from datetime import timedelta
from enum import StrEnum

from django.db import models
from django.utils import timezone

from accounts.models import User


class Kind(models.TextChoices):
    WELCOME = "welcome", "Sign-in link"
    RESET = "reset", "Reset link"


LIFETIMES = {Kind.WELCOME: timedelta(days=14), Kind.RESET: timedelta(hours=24)}


class State(StrEnum):
    LIVE = "live"
    USED = "used"
    EXPIRED = "expired"
    CANCELLED = "cancelled"


def password_stamp(user: User) -> str:
    return hashlib.sha256(user.password.encode()).hexdigest()


class SignInLink(models.Model):
    """An account has one at most, so a newer link ends the older."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    kind = models.CharField(max_length=7, choices=Kind)
    digest = models.CharField(max_length=64, unique=True)
    # The digest of the seed that its token and its sheet's other tokens follow from.
    sheet = models.CharField(max_length=64, db_index=True)
    # Compared rather than cleared by a signal, so that no way of setting a password is missed.
    password_stamp = models.CharField(max_length=64)
    made_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(db_index=True)
    used_at = models.DateTimeField(null=True)
    # The digest of the id of the form that spent it, by which a double click is known.
    used_by_form = models.CharField(max_length=64, blank=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of {self.user}"

    @property
    def state(self) -> State:
        if self.used_at:
            return State.USED
        if self.password_stamp != password_stamp(self.user) or not self.user.is_active:
            return State.CANCELLED
        return State.LIVE if timezone.now() < self.expires_at else State.EXPIRED
