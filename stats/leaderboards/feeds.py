"""Open leaderboards. All the pages that show one view share a feed: one query and one render."""

import asyncio
import hashlib
import logging
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from uuid import UUID

from django.conf import settings
from django.template.loader import render_to_string

from accounts.consumers import VisitorConsumer
from accounts.visitors import Visitor, find_player
from core import broadcast
from core.asyncio_tasks import spawn
from core.broadcast import Message
from core.offload import pools
from core.offload.fair_queue import caller
from core.outages import Unavailable, log_outage
from core.ratelimits import TokenBucket
from core.realtime.consumers import Close
from core.refusals import Refusal, text_field
from games import days
from games.engine import LEVELS
from stats.groups.versions import version_of
from stats.leaderboards.filters import FOLLOWING, NOT_A_MEMBER, Choice, members_of, players_among
from stats.leaderboards.keys import EVERY_BOARD, Kind, topic_of
from stats.leaderboards.queries import Row, read_for_all
from stats.leaderboards.tables import table_context

logger = logging.getLogger(__name__)

# A feed looks again this often unprompted, since a broadcast can be lost.
RESYNC_SECONDS = 10.0
LEAST_GAP_SECONDS = 0.15
LONGEST_GAP_SECONDS = 2
MOST_REST_FOR_EACH_SECOND = 5
# A move takes several turns of the loop, so between batches the loop is left free for a moment.
LEAST_BATCH = 5
MOST_BATCHES = 50
BATCH_GAP_SECONDS = 0.002
RETRY_SECONDS = 1.0
# A frozen database raises nothing for a long time, and pages should not say "Live" meanwhile.
DELAYED_AFTER_SECONDS = 5.0
# It parts the pieces of one render. Names are escaped, so none can hold it.
PIECE_MARK = "<!--own-->"

FeedKey = tuple[Choice, int | None]


@dataclass(frozen=True)
class Rendering:
    digest: bytes
    """Of the standings that were drawn, which would take long to send between processes."""
    among_ids: frozenset[int] | None
    html: str = ""
    own_html: dict[int, str] = field(default_factory=dict)
    places: dict[int, Message] = field(default_factory=dict)
    """Each viewer's row as data, with which their page keeps its result card true."""
    today: str = ""
    group_version: str = ""


def _is_groups_daily(choice: Choice) -> bool:
    """A group's page shows this, beside points that every level changes."""
    return choice.board.kind is Kind.DAILY and choice.among not in ("", FOLLOWING)


def _place(row: Row, total: int) -> Message:
    outcome = row.detail.get("outcome", "won")
    return {"game": str(row.game_id), "rank": row.rank, "total": total, "outcome": outcome}


def draw(key: FeedKey, viewer_ids: frozenset[int], last_digest: bytes | None) -> Rendering:
    """Leave the HTML out if it would be as it last was."""
    choice, follower_id = key
    in_group = choice.among and not follower_id
    among_ids = members_of(choice.among) if in_group else players_among(choice, follower_id)
    standings = read_for_all(choice.board, page=choice.page, viewer_ids=viewer_ids, among=among_ids)
    today = days.today().isoformat()
    version = version_of(UUID(choice.among)) if _is_groups_daily(choice) else ""
    digest = hashlib.sha256(repr((today, version, standings)).encode()).digest()
    if digest == last_digest:
        return Rendering(digest, among_ids)
    context = table_context(choice, standings)
    html, *own = render_to_string("stats/leaderboards/_live_pieces.html", context).split(PIECE_MARK)
    owners = [row.player_id for row, _ in context["own_rows"]]
    own_html = dict(zip(owners, own, strict=True))
    places = {player_id: _place(row, standings.total) for player_id, row in standings.own.items()}
    return Rendering(digest, among_ids, html.strip(), own_html, places, today, version)


def _player_id(visitor: Visitor) -> int | None:
    player = find_player(visitor)
    return player.pk if player else None


class Feed:
    def __init__(self, key: FeedKey) -> None:
        self.key = key
        self.sockets: set[LeaderboardConsumer] = set()
        self._rendering: Rendering | None = None
        self._stale = asyncio.Event()
        self._changes = 0
        self._delay: asyncio.TimerHandle | None = None
        board = key[0].board
        levels = LEVELS if _is_groups_daily(key[0]) else [board.level]
        self._topics = [EVERY_BOARD, *(topic_of(replace(board, level=one).key) for one in levels)]
        for topic in self._topics:
            broadcast.subscribe(topic, self._prompted)
        self._task = spawn(self._run())

    def add(self, socket: "LeaderboardConsumer") -> None:
        self.sockets.add(socket)
        self._stale.set()

    def remove(self, socket: "LeaderboardConsumer") -> None:
        self.sockets.discard(socket)
        if not self.sockets:
            self._task.cancel()
            self._stop_timing()
            del feeds[self.key]
            for topic in self._topics:
                broadcast.unsubscribe(topic, self._prompted)

    def _prompted(self, message: Message) -> None:
        among_ids, player_id = self._rendering and self._rendering.among_ids, message.get("player")
        joined = message.get("group") == self.key[0].among
        if not among_ids or player_id is None or player_id in among_ids or joined:
            self._changes += 1
            self._stale.set()

    async def _run(self) -> None:
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(RESYNC_SECONDS):
                    await self._stale.wait()
            self._stale.clear()
            began, changes, self._changes = time.monotonic(), self._changes, 0
            # It runs on through failures, until a refresh has succeeded.
            self._delay = self._delay or asyncio.get_running_loop().call_later(
                DELAYED_AFTER_SECONDS, self._report_delay
            )
            try:
                await self._refresh()
            except Unavailable as outage:
                log_outage(outage)
                self._stale.set()
                await asyncio.sleep(RETRY_SECONDS)
            except Exception:  # The next prompt gets another try.
                logger.exception("Could not refresh %s", self.key[0].board.key)
            # Changes in a burst share a refresh. The more they were, the more time is left to play.
            rest = min(max(changes, 1), MOST_REST_FOR_EACH_SECOND) * (time.monotonic() - began)
            await asyncio.sleep(min(max(LEAST_GAP_SECONDS, rest), LONGEST_GAP_SECONDS))

    def _report_delay(self) -> None:
        self._delay = None
        for socket in self.sockets:
            socket.report_delay()

    def _stop_timing(self) -> None:
        if self._delay:
            self._delay.cancel()
        self._delay = None

    async def _refresh(self) -> None:
        asked, last = list(self.sockets), self._rendering
        viewer_ids = frozenset(socket.player_id for socket in asked if socket.player_id)
        # Whoever opens many feeds waits for their own, and hardly ever for one that others share.
        caller.set(random.choice(asked).caller)
        rendering = await pools.feeds.run(draw, self.key, viewer_ids, last.digest if last else None)
        self._stop_timing()
        if last and last.digest == rendering.digest:
            rendering = replace(last, among_ids=rendering.among_ids)
        self._rendering = rendering
        batch = max(LEAST_BATCH, len(asked) // MOST_BATCHES)
        for number, socket in enumerate(asked, 1):
            if socket in self.sockets:
                socket.show(self.key[0].board.key, rendering)
            if number % batch == 0:
                await asyncio.sleep(BATCH_GAP_SECONDS)


feeds: dict[FeedKey, Feed] = {}


class LeaderboardConsumer(VisitorConsumer):
    accepts = ("follow", "ping")
    # A hidden tab's timers may sleep for a minute, and a leaderboard is often left in one.
    silence_seconds = 90
    identified_in = pools.feeds

    player_id: int | None = None
    _feed: Feed | None = None
    _shown: Message | None = None

    async def opened(self) -> None:
        self._follows = TokenBucket(rate=2, burst=20)
        try:
            await super().opened()
        except Refusal as refusal:
            if refusal.close != Close.SIGNED_OUT or settings.MEMBERS_ONLY:
                raise
            return  # Looking needs no cookie.
        if not self.visitor.is_guest:
            self.player_id = await pools.feeds.run(_player_id, self.visitor)

    async def closed(self) -> None:
        self._leave()

    async def on_follow(self, message: Message) -> None:
        if not self._follows.take():
            raise Refusal("too_fast", "Too many leaderboards: the limit is 2 a second.")
        choice = Choice.read(text_field(message, "board"), message)
        if choice.among:
            await pools.feeds.run(players_among, choice, self.player_id)
        self._leave()
        key = (choice, self.player_id if choice.among == FOLLOWING else None)
        self._feed = feeds[key] = feeds.get(key) or Feed(key)
        self._feed.add(self)

    def show(self, board: str, rendering: Rendering) -> None:
        if rendering.among_ids is not None and self.player_id not in rendering.among_ids:
            self._leave()
            self.refuse(Refusal("not_found", NOT_A_MEMBER), {})
            return
        self._tell(
            {
                "type": "standings",
                "board": board,
                "player": self.player_id,
                "html": rendering.html,
                "own": rendering.own_html.get(self.player_id or 0, ""),
                "place": rendering.places.get(self.player_id or 0),
                "today": rendering.today,
                **({"group": rendering.group_version} if rendering.group_version else {}),
            }
        )

    def report_delay(self) -> None:
        self._tell({"type": "delayed"})

    def _tell(self, message: Message) -> None:
        if message != self._shown:
            self._shown = message
            self.reply(message)

    def _leave(self) -> None:
        if self._feed:
            self._feed.remove(self)
        self._feed = self._shown = None
