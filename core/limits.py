"""Rate limits."""

import hashlib
import time

from django.core.cache import cache


def allow(name: str, key: object, *, limit: int, seconds: int) -> bool:
    """Count one use by `key`, and say whether it is within `limit` in `seconds` from the first.

    The count lives in the cache, so workers share it.
    """
    counter = f"limit:{name}:{hashlib.sha256(str(key).encode()).hexdigest()[:32]}"
    cache.add(counter, 0, timeout=seconds)
    try:
        return cache.incr(counter) <= limit
    except ValueError:  # It expired just now.
        return True


class Allowance:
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
