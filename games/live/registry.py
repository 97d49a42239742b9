"""The games that this worker's sockets follow, and what keeps them true."""

import heapq
import time
from collections import Counter
from collections.abc import Collection
from uuid import UUID

from django.db import transaction
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Greatest

from core import broadcast
from core.clock import row_now
from core.offload import pools
from core.refusals import Refusal
from games.live import clock
from games.live.game import LiveGame
from games.models import Game, Move, Outcome

RESYNC_SECONDS = 3
MOST_RESYNCED_AT_ONCE = 250

live_games: dict[UUID, LiveGame] = {}
_holders: Counter[UUID] = Counter()
_heard: set[UUID] = set()


def hold(game_id: UUID) -> LiveGame:
    """Return the worker's one copy of a game, which stays in memory until each `release`."""
    if game_id not in live_games:
        live = live_games[game_id] = LiveGame(game_id)
        broadcast.subscribe(live.topic, live.hear)
    _holders[game_id] += 1
    return live_games[game_id]


def release(live: LiveGame) -> None:
    _holders[live.id] -= 1
    if not _holders[live.id]:
        del _holders[live.id], live_games[live.id]
        live.peers.leave()
        broadcast.unsubscribe(live.topic, live.hear)


def note_heartbeat(game_id: UUID) -> None:
    _heard.add(game_id)


@transaction.atomic
def _store_heartbeats(game_ids: Collection[UUID]) -> None:
    free = Game.objects.filter(pk__in=game_ids).select_for_update(no_key=True, skip_locked=True)
    Game.objects.filter(pk__in=free.values("pk")).update(seen_at=Greatest("seen_at", row_now()))


async def store_heartbeats() -> None:
    """Record who is still there, so that a clock can be stopped after this worker has died."""
    if game_ids := tuple(_heard):
        _heard.clear()
        await pools.play.run(_store_heartbeats, game_ids)


def _latest_numbers(game_ids: Collection[UUID]) -> dict[UUID, int]:
    running = Game.objects.filter(pk__in=game_ids, status=Outcome.PLAYING)
    last = Move.objects.filter(game=OuterRef("pk")).order_by("-number").values("number")[:1]
    return dict(running.values_list("pk", Subquery(last)))


async def resync() -> None:
    """Catch quiet games up with the database, in case a broadcast was lost."""
    now = time.monotonic()
    quiet = []
    for live in live_games.values():
        live.audience.count_viewers()
        if live.number and live.record.running and now - live.confirmed_at > RESYNC_SECONDS:
            quiet.append(live)
    if not quiet:
        return
    # Thousands of idle tabs take turns, so that they cost a busy worker little.
    quiet = heapq.nsmallest(MOST_RESYNCED_AT_ONCE, quiet, key=lambda live: live.confirmed_at)
    latest = await pools.play.run(_latest_numbers, [live.id for live in quiet])
    for live in quiet:
        live.confirmed_at = now
        try:
            if latest.get(live.id) != live.number or clock.seems_deserted(live):
                await live.load()
                await clock.stop_if_deserted(live)
        except Refusal:  # The game was deleted with its player.
            live.hear({"recheck": True})


def _private_among(game_ids: Collection[UUID]) -> list[UUID]:
    private = Game.objects.filter(pk__in=game_ids, player__user__private=True)
    return list(private.values_list("pk", flat=True))


async def recheck_spectators() -> None:
    """Send away those who missed the broadcast that a player has gone private."""
    watched = {
        live.id: live
        for live in live_games.values()
        if live.audience.viewers and live.number and live.record.running
    }
    if watched:
        for game_id in await pools.play.run(_private_among, list(watched)):
            watched[game_id].hear({"recheck": True})
