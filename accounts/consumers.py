"""Sockets that know who is at the other end."""

from django.conf import settings

from accounts.access.members_only import MEMBERS_ONLY
from accounts.visitors import Suspended, Visitor, visitor_of_cookies
from core.asgi import header
from core.asyncio_tasks import spawn
from core.broadcast import Message
from core.offload import pools
from core.private_apis.django_http import parse_cookie
from core.realtime.consumers import Close, JsonConsumer, visitor_topic
from core.refusals import Refusal

NEEDS_COOKIE = "Playing needs this site's cookie. Allow cookies, then reload the page."


def _visitor_of(cookie_header: str) -> Visitor | None:
    try:
        return visitor_of_cookies(parse_cookie(cookie_header))
    except Suspended as suspension:
        raise Refusal("forbidden", str(suspension), close=Close.SUSPENDED) from None


class VisitorConsumer(JsonConsumer):
    """Has a `visitor` before its first message, and closes when they sign out or are suspended."""

    visitor: Visitor
    identified_in = pools.admission

    async def opened(self) -> None:
        if (visitor := await self._identify()) is None:
            reason = MEMBERS_ONLY if settings.MEMBERS_ONLY else NEEDS_COOKIE
            raise Refusal("forbidden", reason, close=Close.SIGNED_OUT)
        self.visitor = visitor
        self.count_as(visitor.key, is_guest=visitor.is_guest)
        self.listen(visitor_topic(visitor.key), self._dismissed)

    async def _identify(self) -> Visitor | None:
        return await self.identified_in.run(_visitor_of, header(self.scope, b"cookie"))

    def _dismissed(self, message: Message) -> None:
        if message["close"] == Close.SIGNED_OUT and not self.visitor.is_guest:
            spawn(self.answering({}, self._close_if_signed_out()))
        else:
            self.hang_up(Close(message["close"]))

    async def _close_if_signed_out(self) -> None:
        """Signing out on one device must not interrupt a game on another."""
        if await self._identify() != self.visitor:
            self.hang_up(Close.SIGNED_OUT)


class OnlookerConsumer(VisitorConsumer):
    """For standings, which need no cookie to be looked at."""

    # A hidden tab's timers may sleep for a minute, and standings are often left in one.
    silence_seconds = 90
    identified_in = pools.feeds

    account: Visitor | None = None
    """The visitor, if they are signed in."""

    async def opened(self) -> None:
        try:
            await super().opened()
        except Refusal as refusal:
            if refusal.close != Close.SIGNED_OUT or settings.MEMBERS_ONLY:
                raise
        else:
            self.account = None if self.visitor.is_guest else self.visitor
