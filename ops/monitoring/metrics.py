"""What Prometheus is told. Each worker writes to a file of its own, and a scrape adds them up."""

import asyncio
import os
import time

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram
from prometheus_client import generate_latest as render
from prometheus_client.multiprocess import MultiProcessCollector

from core.db.connections import connection_counts
from core.offload.helpers.process import ask_django_helpers
from core.offload.pools import POOLS
from core.realtime.consumers import open_sockets

SAMPLE_SECONDS = 1
_BUCKETS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)

requests = Counter("beaconfield_requests", "HTTP requests answered.", ["route", "status"])
request_seconds = Histogram(
    "beaconfield_request_seconds", "Time taken to answer HTTP requests.", buckets=_BUCKETS
)
_lag = Histogram(
    "beaconfield_loop_lag_seconds", "How long work waits for the event loop.", buckets=_BUCKETS
)
_workers = Gauge("beaconfield_workers", "Workers that are serving.", multiprocess_mode="livesum")
_sockets = Gauge("beaconfield_sockets", "Open WebSockets.", multiprocess_mode="livesum")
_connections = Gauge(
    "beaconfield_database_connections",
    "Pooled connections that are busy or idle, and callers waiting for one.",
    ["state"],
    multiprocess_mode="livesum",
)
_queued = Gauge(
    "beaconfield_queued",
    "Calls waiting for a place in a pool.",
    ["pool"],
    multiprocess_mode="livesum",
)


async def sample() -> None:
    _workers.set(1)
    _sockets.set(len(open_sockets))
    for name, pool in POOLS.items():
        _queued.labels(name).set(pool.queue.waiting)
    counts = [connection_counts(), *await ask_django_helpers(connection_counts, seconds=1)]
    for state in {state for count in counts for state in count}:
        _connections.labels(state).set(sum(count.get(state, 0) for count in counts))
    asked = time.perf_counter()
    await asyncio.sleep(0.01)
    _lag.observe(max(0, time.perf_counter() - asked - 0.01))


def _of_all_workers() -> CollectorRegistry:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return REGISTRY
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return registry


def report() -> bytes:
    return render(_of_all_workers())


def totals() -> dict[str, int]:
    """Return each metric that has no labels, by its name."""
    samples = (sample for metric in _of_all_workers().collect() for sample in metric.samples)
    return {sample.name: int(sample.value) for sample in samples if not sample.labels}
