"""What admin's index is told of the server."""

import asyncio

from moderation.dashboard.hooks import Server, server_probe


@server_probe
async def server_state() -> Server:
    # Every command loads this file, and only a worker needs these.
    from ops.monitoring import health, metrics

    report, totals = await asyncio.gather(health.report(), asyncio.to_thread(metrics.totals))
    # A worker counts itself only after its first second.
    workers = max(1, totals.get("beaconfield_workers", 0))
    return Server(report, workers=workers, sockets=totals.get("beaconfield_sockets", 0))
