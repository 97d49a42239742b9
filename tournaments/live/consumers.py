"""The socket of a tournament's page. It only tells: moves go through the play socket."""

from typing import ClassVar

from django.utils import timezone

from accounts.consumers import OnlookerConsumer
from accounts.visitors import Visitor, find_player
from core.broadcast import Message
from core.offload import pools
from core.realtime.consumers import Close
from core.realtime.frames import pong
from core.refusals import Refusal
from tournaments.access import GROUP_ONLY, find_tournament
from tournaments.live.feeds import Drawing, TournamentFeed, own_message

_NOT_ENTERED = own_message(None)


def _find(account: Visitor | None, code: str, address: str) -> tuple[int, int | None]:
    player = find_player(account) if account else None
    try:
        tournament = find_tournament(code, viewer=player, address=address)
    except Refusal as refusal:
        refusal.close = Close.TOO_FAST if refusal.code == "too_fast" else 0
        raise
    return tournament.pk, player.pk if player else None


class TournamentConsumer(OnlookerConsumer):
    feed_class: ClassVar[type[TournamentFeed]] = TournamentFeed

    player_id: int | None = None
    _feed: TournamentFeed | None = None
    _shared: tuple[str, ...] = ()
    _own = ""

    async def opened(self) -> None:
        await super().opened()
        asked = self.account, self.scope["url_route"]["kwargs"]["code"], self.address
        tournament_id, self.player_id = await pools.feeds.run(_find, *asked)
        self._feed = self.feed_class.of(tournament_id)
        self._feed.add(self)

    async def closed(self) -> None:
        self._leave()

    def answer_ping(self, message: Message) -> None:
        """Countdowns follow `now`, whatever becomes of the device's clock."""
        self.reply(pong(message) | {"now": timezone.now().isoformat()})

    def _leave(self) -> None:
        if self._feed:
            self._feed.remove(self)
        self._feed = None

    def show(self, drawing: Drawing) -> None:
        if drawing.viewers is not None and self.player_id not in drawing.viewers:
            reason = GROUP_ONLY if drawing.shared else "This tournament no longer exists."
            self._leave()
            self.refuse(Refusal("forbidden", reason), {})
            return
        for text in drawing.shared:
            if text not in self._shared:
                self.post(text)
        self._shared = drawing.shared
        if (own := drawing.own.get(self.player_id or 0, _NOT_ENTERED)) != self._own:
            self._own = own
            self.post(own)

    def report_delay(self) -> None:
        if self._shared:
            self._shared = ()
            self.reply({"type": "delayed"})
