"""Open leaderboards. All the pages that show one view share a feed: one query and one render."""

import hashlib
from dataclasses import dataclass, field, replace
from uuid import UUID

from django.template.loader import render_to_string

from accounts.consumers import OnlookerConsumer
from accounts.visitors import Visitor, find_player
from core.broadcast import Message
from core.offload import pools
from core.ratelimits import TokenBucket
from core.realtime.feeds import Feed
from core.refusals import Refusal, text_field
from games import days
from games.engine import LEVELS
from stats.groups.versions import version_of
from stats.leaderboards.filters import FOLLOWING, NOT_A_MEMBER, Choice, members_of, players_among
from stats.leaderboards.keys import EVERY_BOARD, Kind, topic_of
from stats.leaderboards.queries import Row, read_for_all
from stats.leaderboards.tables import table_context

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


class LeaderboardFeed(Feed["LeaderboardConsumer"]):
    def __init__(self, key: FeedKey) -> None:
        self.key = key
        self._rendering: Rendering | None = None
        board = key[0].board
        levels = LEVELS if _is_groups_daily(key[0]) else [board.level]
        topics = (topic_of(replace(board, level=one).key) for one in levels)
        super().__init__(board.key, [EVERY_BOARD, *topics])

    def closed(self) -> None:
        del feeds[self.key]

    def concerns(self, message: Message) -> bool:
        among_ids, player_id = self._rendering and self._rendering.among_ids, message.get("player")
        joined = message.get("group") == self.key[0].among
        return not among_ids or player_id is None or player_id in among_ids or joined

    async def read(self, sockets: list["LeaderboardConsumer"]) -> None:
        last = self._rendering
        viewer_ids = frozenset(socket.player_id for socket in sockets if socket.player_id)
        rendering = await pools.feeds.run(draw, self.key, viewer_ids, last.digest if last else None)
        if last and last.digest == rendering.digest:
            rendering = replace(last, among_ids=rendering.among_ids)
        self._rendering = rendering

    def show(self, socket: "LeaderboardConsumer") -> None:
        if self._rendering:
            socket.show(self.key[0].board.key, self._rendering)


feeds: dict[FeedKey, LeaderboardFeed] = {}


class LeaderboardConsumer(OnlookerConsumer):
    accepts = ("follow", "ping")

    player_id: int | None = None
    _feed: LeaderboardFeed | None = None
    _shown: Message | None = None

    async def opened(self) -> None:
        self._follows = TokenBucket(rate=2, burst=20)
        await super().opened()
        if self.account:
            self.player_id = await pools.feeds.run(_player_id, self.account)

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
        self._feed = feeds[key] = feeds.get(key) or LeaderboardFeed(key)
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
