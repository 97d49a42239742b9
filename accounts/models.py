"""Accounts, and the players that own games whether or not they have an account."""

from datetime import UTC, datetime
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.hashers import check_password, make_password
from django.contrib.auth.models import PermissionsMixin
from django.contrib.auth.models import UserManager as DjangoUserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.names.lookalikes import name_key, skeleton, tidy_name
from accounts.names.rules import LONGEST_NAME, LONGEST_TYPED, check_spelling
from core.link_tokens import digest

FOR_GOOD = datetime(9000, 1, 1, tzinfo=UTC)  # The end of a suspension that has none.


class NameKeyField(models.TextField):
    """Follows the name on every save, `bulk_create` included."""

    derive = staticmethod(name_key)

    def pre_save(self, model_instance: Any, add: bool) -> str:
        value = self.derive(model_instance.username)
        setattr(model_instance, self.attname, value)
        return value


class SkeletonField(NameKeyField):
    derive = staticmethod(skeleton)


class UserManager(DjangoUserManager["User"]):
    def named(self, name: str) -> models.QuerySet["User"]:
        """Return the account with this name, if any, whatever its case and stray spaces."""
        if len(name) > LONGEST_TYPED or "\0" in name:  # PostgreSQL refuses to compare a NUL.
            return self.none()
        return self.filter(name_key=name_key(name))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def check_free(self, name: str, *, owner: "User | None" = None) -> None:
        """Refuse a name that someone other than `owner` has, or seems to have."""
        others = self.exclude(pk=owner.pk) if owner else self.all()
        if others.filter(name_key=name_key(name)).exists():
            raise ValidationError("That name is taken. Letter case makes no difference.", "taken")
        if twin := others.filter(name_skeleton=skeleton(name)).first():
            raise ValidationError(f"That name looks too like “{twin}”, which is taken.", "alike")

    def create_superuser(self, username: str, *args: Any, **kwargs: Any) -> "User":
        self.check_free(username)  # `createsuperuser` reports this, but not an IntegrityError.
        return super().create_superuser(username, *args, **kwargs)


class User(AbstractBaseUser, PermissionsMixin):
    username = models.CharField(
        "name", max_length=LONGEST_NAME, unique=True, validators=[check_spelling]
    )
    name_key = NameKeyField(unique=True, editable=False)
    name_skeleton = SkeletonField(unique=True, editable=False)
    email = models.EmailField(blank=True)
    is_staff = models.BooleanField("staff status", default=False)
    is_active = models.BooleanField("active", default=True)
    date_joined = models.DateTimeField(default=timezone.now)
    private = models.BooleanField("private profile", default=False)
    is_bot = models.BooleanField("demo player", default=False)
    suspended_until = models.DateTimeField(null=True, blank=True)
    suspension_reason = models.TextField(blank=True)
    renamed_at = models.DateTimeField(null=True, blank=True, editable=False)
    recovery_digest = models.CharField(max_length=64, blank=True, editable=False)
    # From a one-step sign-up until its player says that they have saved a code.
    recovery_unsaved = models.BooleanField(default=False, db_default=False, editable=False)
    # "new:old": what sessions know the password by, where only the kind of its hash has changed.
    session_hashes = models.CharField(
        max_length=129, blank=True, editable=False, default="", db_default=""
    )

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"
    EMAIL_FIELD = "email"
    REQUIRED_FIELDS = ["email"]

    class Meta:
        indexes = [
            models.Index(
                fields=["suspended_until"],
                condition=Q(suspended_until__isnull=False),
                name="user_suspended",
            )
        ]

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        return tidy_name(username) if isinstance(username, str) else username

    def check_password(self, raw_password: str | None) -> bool:
        return check_password(raw_password, self.password, self._rehash)

    def _rehash(self, raw_password: str) -> None:
        """Move to today's kind of hash. Django's way would sign the player's other devices out."""
        stored, known_by = self.password, self.get_session_auth_hash()
        self.password = make_password(raw_password)
        self.session_hashes = f"{super().get_session_auth_hash()}:{known_by}"
        # Not over a password that has been changed meanwhile.
        User.objects.filter(pk=self.pk, password=stored).update(
            password=self.password, session_hashes=self.session_hashes
        )

    def get_session_auth_hash(self) -> str:
        current = super().get_session_auth_hash()
        new, _, old = self.session_hashes.partition(":")
        return old if new == current else current

    @property
    def is_suspended(self) -> bool:
        return self.suspended_until is not None and self.suspended_until > timezone.now()

    @property
    def suspended_for_good(self) -> bool:
        return self.suspended_until == FOR_GOOD


def not_suspended(prefix: str = "") -> Q:
    """Match rows whose user is not suspended; guests match too.

    `prefix` leads to the user: `Result.objects.filter(not_suspended("player__user"))`.
    """
    until = f"{prefix.removesuffix('__')}__suspended_until" if prefix else "suspended_until"
    return Q(**{f"{until}__isnull": True}) | Q(**{f"{until}__lte": timezone.now()})


def visitor_key(user_id: int | None, guest_key: str | None) -> str:
    return f"guest-{guest_key}" if user_id is None else f"user-{user_id}"


class Player(models.Model):
    """The owner of games, statistics and preferences: an account, or a guest's browser."""

    user = models.OneToOneField(
        User, null=True, blank=True, on_delete=models.CASCADE, related_name="player"
    )
    guest_key = models.CharField(max_length=32, null=True, blank=True, unique=True)
    preferences = models.JSONField(default=dict, blank=True)
    last_seen = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(user__isnull=True, guest_key__isnull=False)
                | Q(user__isnull=False, guest_key__isnull=True),
                name="player_is_a_user_or_a_guest",
            )
        ]
        indexes = [
            models.Index(fields=["last_seen"], condition=Q(user__isnull=True), name="guest_seen")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        # The number tells guests in one room apart.
        return self.user.username if self.user else f"Guest {(self.pk or 0) % 10_000}"

    @property
    def is_guest(self) -> bool:
        return self.user_id is None

    @property
    def is_private(self) -> bool:
        return self.user is not None and self.user.private

    @property
    def key(self) -> str:
        return visitor_key(self.user_id, self.guest_key)


class SetupLink(models.Model):
    """Makes the first administrator. Each start prints one while the site has none."""

    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Setup link until {self.expires_at}"

    @classmethod
    def is_live(cls, token: str) -> bool:
        return cls.objects.filter(digest=digest(token), expires_at__gt=timezone.now()).exists()
