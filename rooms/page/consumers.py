"""A room's socket. docs/protocol.md lists its messages. Moves go over the play socket."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar
from urllib.parse import parse_qs

from django.urls import reverse

from accounts.consumers import VisitorConsumer
from accounts.visitors import Visitor
from core.broadcast import Message
from core.offload import pools
from core.ratelimits import TokenBucket
from core.refusals import LARGEST_INTEGER, Refusal, choice_field, integer_field
from games.admission import checked_player
from games.dealing import centre, lay_mines
from games.modes.classic import level_field
from rooms import codes, coop, services
from rooms.members import admission, presence
from rooms.models import Member
from rooms.page import feeds
from rooms.races import starting
from rooms.races.bots import PACES

T = TypeVar("T")

ACTIONS_A_SECOND = 2
ACTION_BURST = 20


def _as(visitor: Visitor, service: Callable[..., T]) -> T:
    return service(by=checked_player(visitor))


class RoomConsumer(VisitorConsumer):
    accepts = (
        *("sit", "leave", "ready", "unready", "start", "deal", "bot", "field"),
        *("remove", "give_up", "quick", "visible", "hidden", "ping"),
    )
    feed: feeds.RoomFeed | None = None
    room_id = 0
    in_view = True
    _seat: Member | None = None

    async def opened(self) -> None:
        self._actions = TokenBucket(rate=ACTIONS_A_SECOND, burst=ACTION_BURST)
        self.in_view = parse_qs(self.scope["query_string"].decode("latin-1")).get("hidden") != ["1"]
        await super().opened()
        code = self.scope["url_route"]["kwargs"]["code"]
        room = await pools.admission.run(codes.find_room, code, address=self.address)
        self.room_id, self.feed = room.pk, feeds.enter(room.pk, self)
        await self._arrive()

    async def closed(self) -> None:
        if feed := self.feed:
            member = self._member()
            feeds.leave(feed, self)
            if member and not self._own_pages():
                # A page says that it is hidden as it unloads, and a lost link says nothing.
                await pools.admission.run(
                    presence.depart, room_id=self.room_id, member_id=member.pk, dropped=self.in_view
                )
            elif member and self.in_view:
                await self._look_away(member)

    async def on_ping(self, message: Message) -> None:
        await super().on_ping(message)
        member = self.feed.member(self) if self.feed else None
        if member and (not member.present or (self.in_view and not member.in_view)):
            await self._arrive()

    async def on_visible(self, message: Message) -> None:
        self.in_view = True
        self._spend()
        await self._arrive()

    async def on_hidden(self, message: Message) -> None:
        self.in_view = False
        self._spend()
        if member := self._member():
            await self._look_away(member)

    async def on_sit(self, message: Message) -> None:
        self._spend()
        await pools.admission.run(admission.take_seat, self.visitor, self.address, self.room_id)

    async def on_leave(self, message: Message) -> None:
        await self._call(services.leave_room)
        self.reply({"type": "goto", "url": reverse("rooms:lobby")})

    async def on_ready(self, message: Message) -> None:
        await self._call(services.set_ready, ready=True)
        await pools.admission.run(starting.start_race_if_ready, room_id=self.room_id)

    async def on_unready(self, message: Message) -> None:
        await self._call(services.set_ready, ready=False)

    async def on_start(self, message: Message) -> None:
        await self._call(starting.start_race_early)

    async def on_deal(self, message: Message) -> None:
        room = await self._call(coop.room_to_deal)
        first = centre(room.width, room.height)
        board = await lay_mines(room.width, room.height, room.mines, style=room.style, first=first)
        await self._call(coop.start_coop, board=board, style=room.style)

    async def on_bot(self, message: Message) -> None:
        await self._call(starting.race_bot, pace=choice_field(message, "pace", PACES))

    async def on_field(self, message: Message) -> None:
        await self._call(services.choose_field, field=admission.read_field(message))

    async def on_remove(self, message: Message) -> None:
        member_id = integer_field(message, "member", 1, LARGEST_INTEGER)
        await self._call(services.remove_member, member_id=member_id)

    async def on_give_up(self, message: Message) -> None:
        await self._call(services.give_up)

    async def on_quick(self, message: Message) -> None:
        level = level_field(message)
        self._spend()
        room = await pools.admission.run(
            admission.seek_rival, self.visitor, self.address, level, leaving=self.room_id
        )
        self.reply({"type": "goto", "url": room.get_absolute_url()})

    def _member(self) -> Member | None:
        """The feed knows the latest, but not before its first drawing."""
        return self.feed.member(self) if self.feed and self.feed.state else self._seat

    def _own_pages(self) -> list[feeds.RoomPage]:
        pages = self.feed.sockets if self.feed else ()
        return [page for page in pages if page.visitor == self.visitor]

    async def _arrive(self) -> None:
        self._seat = await pools.admission.run(
            presence.arrive, room_id=self.room_id, visitor=self.visitor, in_view=self.in_view
        )
        if self._seat and self._seat.ready and self._seat.in_view:
            await pools.admission.run(starting.start_race_if_ready, room_id=self.room_id)

    async def _look_away(self, member: Member) -> None:
        if not any(page.in_view for page in self._own_pages()):
            await pools.admission.run(presence.look_away, room_id=self.room_id, member_id=member.pk)

    def _spend(self) -> None:
        if self.feed is None:
            raise Refusal("not_found", "There is no such room.")
        if not self._actions.take():
            raise Refusal(
                "too_fast", f"Slow down: the limit is {ACTIONS_A_SECOND} actions a second."
            )

    async def _call(self, service: Callable[..., T], **arguments: object) -> T:
        self._spend()
        call = partial(service, room_id=self.room_id, **arguments)
        return await pools.admission.run(_as, self.visitor, call)
