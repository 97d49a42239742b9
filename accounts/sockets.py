"""Sockets that know who is at the other end."""

from django.http.cookie import parse_cookie

from accounts.visitors import Suspended, Visitor, visitor_of_cookies
from core.broadcast import Message
from core.database import in_database
from core.refusals import Refusal
from core.sockets import Close, JsonSocket, header, visitor_topic


class VisitorSocket(JsonSocket):
    """Has a `visitor` before its first message, and closes when they sign out or are suspended."""

    visitor: Visitor

    async def opened(self) -> None:
        cookies = parse_cookie(header(self.scope, b"cookie"))
        try:
            visitor = await in_database(visitor_of_cookies, cookies)
        except Suspended as suspension:
            raise Refusal("forbidden", str(suspension), close=Close.SUSPENDED) from None
        if visitor is None:
            raise Refusal(
                "forbidden",
                "Playing needs this site's cookie. Allow cookies, then reload the page.",
                close=Close.SIGNED_OUT,
            )
        self.visitor = visitor
        self.listen(visitor_topic(visitor.key), self._dismissed)

    @property
    def address(self) -> str:
        return str((self.scope.get("client") or [""])[0])

    def _dismissed(self, message: Message) -> None:
        self.hang_up(Close(message["close"]))
