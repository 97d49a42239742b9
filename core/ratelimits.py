"""Rate limits: counters that workers share, and token buckets for one process."""

import hashlib
import time
from contextlib import suppress

from django.core.cache import BaseCache, cache

from core.addresses import network_of


def allow(name: str, key: object, *, limit: int, seconds: int) -> bool:
    """Count one use by `key`, and say whether it is within `limit` in `seconds` from the first.

    The count lives in the cache, so workers share it. A key that is an IPv6 address counts as
    its /64.
    """
    digest = hashlib.sha256(network_of(str(key)).encode()).hexdigest()[:32]
    counter = f"limit:{name}:{digest}"
    if hasattr(cache, "count"):
        return bool(cache.count(counter, seconds) <= limit)
    return count_in_memory(cache, counter, seconds) <= limit


def count_in_memory(store: BaseCache, key: str, seconds: int) -> int:
    """Count one use in this process's cache, whose `incr` never revives an expired key."""
    while not store.add(key, 1, timeout=seconds):
        with suppress(ValueError):  # It expired just now.
            return store.incr(key)
    return 1


class TokenBucket:
    """A token bucket for one connection: `burst` at once, refilled at `rate` a second."""

    __slots__ = ("_checked", "_tokens", "burst", "rate")

    def __init__(self, *, rate: float, burst: int) -> None:
        self.rate = rate
        self.burst = burst
        self._tokens = float(burst)
        self._checked = time.monotonic()

    def take(self) -> bool:
        now = time.monotonic()
        self._tokens = min(self.burst, self._tokens + (now - self._checked) * self.rate)
        self._checked = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True
