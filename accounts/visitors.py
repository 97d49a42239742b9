"""Who is asking: an account, or a guest known only by a signed cookie.

Guests stay anonymous to Django and have no session, so looking at a page writes nothing.
"""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib import auth
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.cookies.guest import GUEST_COOKIE as GUEST_COOKIE
from accounts.cookies.guest import read_guest_key
from accounts.cookies.guest import sign_guest_key as sign_guest_key
from accounts.cookies.jar import Jar
from accounts.models import Player, User, visitor_key
from core.private_apis.django_queries import compiled_once

SEEN_EVERY = timedelta(days=1)


class Suspended(Exception):
    """The account is suspended. The text says until when, and why."""

    def __init__(self, user: User) -> None:
        super().__init__(suspension_notice(user))
        self.user = user


def suspension_notice(user: User) -> str:
    if user.suspended_for_good:
        term = "for good"
    else:
        end = timezone.localtime(user.suspended_until)
        term = f"until {end.day} {end:%B %Y, %H:%M %Z}"
    return f"This account is suspended {term}. Reason: {user.suspension_reason or 'none given'}"


@dataclass(frozen=True)
class Visitor:
    user_id: int | None
    guest_key: str | None = None

    @property
    def key(self) -> str:
        return visitor_key(self.user_id, self.guest_key)

    @property
    def is_guest(self) -> bool:
        return self.user_id is None


def _guest_in(cookies: dict[str, str]) -> str | None:
    """On a site for members only, an old guest's cookie counts for nothing until a sign-in."""
    return None if settings.MEMBERS_ONLY else read_guest_key(cookies)


def visitor_of(request: HttpRequest) -> Visitor:
    """Return who sent a request. A newcomer gets a guest key, which the middleware hands over."""
    if request.user.is_authenticated:
        return Visitor(request.user.pk)
    visitor: Visitor | None = getattr(request, "visitor", None)
    if visitor is None or not visitor.is_guest:
        visitor = Visitor(None, _guest_in(request.COOKIES) or secrets.token_hex(16))
        request.visitor = visitor  # type: ignore[attr-defined]
    return visitor


def visitor_of_cookies(cookies: dict[str, str]) -> Visitor | None:
    """Return who opens a socket, or None if the cookies name nobody. Raise `Suspended`."""
    jar = Jar(cookies)
    if jar.session.session_key:
        request = HttpRequest()
        request.session = jar.session
        user = auth.get_user(request)
        if isinstance(user, User):
            if user.is_suspended:
                raise Suspended(user)
            return Visitor(user.pk)
    guest_key = _guest_in(jar.own)
    return Visitor(None, guest_key) if guest_key else None


def _lookup(visitor: Visitor) -> dict[str, int | str]:
    if visitor.user_id is not None:
        return {"user_id": visitor.user_id}
    if not visitor.guest_key:
        raise ValueError("A visitor needs a user or a guest key.")
    return {"guest_key": visitor.guest_key}


@compiled_once
def _players_of_user(user_id: int) -> QuerySet[Player]:
    return Player.objects.select_related("user").filter(user=user_id)


@compiled_once
def _players_of_guest(guest_key: str) -> QuerySet[Player]:
    return Player.objects.select_related("user").filter(guest_key=guest_key)


def find_player(visitor: Visitor) -> Player | None:
    """Return the visitor's player; a guest who has never moved has none."""
    if visitor.user_id is not None:
        return next(iter(_players_of_user(visitor.user_id)), None)
    return next(iter(_players_of_guest(str(_lookup(visitor)["guest_key"]))), None)


def ensure_player(visitor: Visitor) -> Player:
    """Return the visitor's player, made if need be, and note that they were here today."""
    player, _ = Player.objects.select_related("user").get_or_create(None, **_lookup(visitor))
    now = timezone.now()
    if now - player.last_seen >= SEEN_EVERY:
        if not Player.objects.filter(pk=player.pk).update(last_seen=now):
            return ensure_player(visitor)  # Purged or merged since the line above.
        player.last_seen = now
    return player


def player_of(request: HttpRequest) -> Player | None:
    """Return `request.player` as a plain value, for typed code and `is None`. One query at most."""
    visitor = visitor_of(request)
    found: dict[Visitor, Player | None] = request.__dict__.setdefault("_players", {})
    if visitor not in found:
        found[visitor] = find_player(visitor)
    return found[visitor]
