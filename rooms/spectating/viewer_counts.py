"""Spectators are counted in workers' memory. The cache shows the counts to the list of games."""

import asyncio
from collections.abc import Iterable
from uuid import UUID

from django.core.cache import cache

from games.live.registry import live_games

SHARE_SECONDS = 2
KEPT_SECONDS = 5


def _key(game_id: UUID) -> str:
    return f"viewers:{game_id.hex}"


def viewer_counts(game_ids: Iterable[UUID]) -> dict[UUID, int]:
    keys = {_key(game_id): game_id for game_id in game_ids}
    return {keys[key]: count for key, count in cache.get_many(keys).items()}


async def share_counts() -> None:
    watched = (live for live in live_games.values() if live.audience.viewers)
    if counts := {_key(live.id): live.audience.viewers for live in watched}:
        await asyncio.to_thread(cache.set_many, counts, KEPT_SECONDS)
