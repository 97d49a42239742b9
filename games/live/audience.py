"""The sockets that follow one game."""

import time
from typing import Protocol

from core import broadcast
from core.broadcast import Message
from core.realtime.frames import encode
from core.refusals import Refusal
from games.engine import Change
from games.live.peers import WORKER

# Workers repeat their counts of spectators, so that a dead worker's count lapses.
COUNT_LAPSES_SECONDS = 10


class Follower(Protocol):
    tab: int
    seat: int | None
    heard_at: float
    asks_ahead: bool

    def post(self, text: str) -> None: ...

    def recheck(self) -> None:
        """Ask again whether this socket may follow its game."""

    def dismiss(self, refusal: Refusal) -> None:
        """Stop following the game, and tell the client why."""


def gets_ahead(follower: Follower) -> bool:
    return follower.asks_ahead and follower.seat is not None


class Audience:
    def __init__(self, game_id: str, topic: str) -> None:
        self.followers: set[Follower] = set()
        self.viewers = 0
        self._game_id = game_id
        self._topic = topic
        self._viewers_here = 0
        self._viewers_elsewhere: dict[str, tuple[int, float]] = {}

    def tell(self, message: Message, *, but: Follower | None = None) -> None:
        text = encode(message)
        for follower in self.followers:
            if follower is not but:
                follower.post(text)

    def tell_with_ahead(self, message: Message, ahead: list[Change]) -> None:
        """Add the cells sent ahead for the players who asked. Each form is encoded once."""
        texts: dict[bool, str] = {}
        for follower in self.followers:
            if (gets := gets_ahead(follower)) not in texts:
                texts[gets] = encode({**message, "ahead": ahead} if gets else message)
            follower.post(texts[gets])

    def count_viewers(self, *, newcomer: Follower | None = None) -> None:
        """Share this worker's count of spectators, and announce the total if it has changed."""
        here = sum(follower.seat is None for follower in self.followers)
        if here or self._viewers_here:
            broadcast.publish_elsewhere(self._topic, {"viewers": here, "worker": WORKER})
        self._viewers_here = here
        self._announce_viewers(newcomer)

    def hear_viewers(self, message: Message) -> None:
        self._viewers_elsewhere[message["worker"]] = message["viewers"], time.monotonic()
        self._announce_viewers(None)

    def _announce_viewers(self, newcomer: Follower | None) -> None:
        lapsed = time.monotonic() - COUNT_LAPSES_SECONDS
        elsewhere = sum(count for count, at in self._viewers_elsewhere.values() if at > lapsed)
        if self.viewers != self._viewers_here + elsewhere:
            self.viewers = self._viewers_here + elsewhere
            self.tell(
                {"type": "viewers", "game": self._game_id, "count": self.viewers}, but=newcomer
            )
