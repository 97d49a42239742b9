"""Brings a change to each worker, and to the helper that draws its pages."""

from branding import current
from core.offload import pools
from core.realtime.lifecycle import in_every_worker

REFRESH_SECONDS = 2


async def refresh() -> None:
    # The feeds run in the pages' helper, but do not queue behind pages.
    current.remember(await pools.feeds.run(current.read_again))


in_every_worker(REFRESH_SECONDS, refresh)
