"""A cache that workers share through Redis, and that outlives it."""

import functools
import logging
import time
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.base import BaseCache
from redis import RedisError

from core.private_apis.django_cache import ScriptedRedisCache, SteadyMemoryCache
from core.ratelimits import count_in_memory

logger = logging.getLogger(__name__)

RETRY_AFTER_SECONDS = 2.0

# Django's `incr` is EXISTS and then INCR, and a key that expires between them comes back for good.
# Nothing expires during a script. A counter that has no expiry starts again, like a missing one.
_COUNT = """
if redis.call('PTTL', KEYS[1]) >= 0 then return redis.call('INCR', KEYS[1]) end
redis.call('SET', KEYS[1], 1, 'EX', ARGV[1])
return 1
"""


class _Redis(ScriptedRedisCache):
    def count(self, key: str, seconds: int) -> int:
        return int(self.run_script(_COUNT, key, seconds))


class _Local(SteadyMemoryCache):
    count = count_in_memory


class _Backends:
    def __init__(self, location: str, key_prefix: str, max_entries: int) -> None:
        timeouts = {"socket_connect_timeout": 1, "socket_timeout": 1}
        self.redis = _Redis(location, {"KEY_PREFIX": key_prefix, "OPTIONS": timeouts})
        self.local = _Local(location, {"OPTIONS": {"MAX_ENTRIES": max_entries}})
        self.retry_at = 0.0

    def call(self, method: str, *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= self.retry_at:
            try:
                result = getattr(self.redis, method)(*args, **kwargs)
            except RedisError as error:
                if not self.retry_at:
                    logger.warning("Redis is away, so this worker caches alone: %s", error)
                    # What an earlier outage left here has missed every change since.
                    self.local.clear()
                self.retry_at = time.monotonic() + RETRY_AFTER_SECONDS
            else:
                self.retry_at = 0.0
                return result
        return getattr(self.local, method)(*args, **kwargs)


# Under ASGI Django makes a cache object for each request, and each would open its own connection.
_backends = functools.cache(_Backends)


def _forward(method: str) -> Callable[..., Any]:
    def call(self: "SharedCache", *args: Any, **kwargs: Any) -> Any:
        return self.backends.call(method, *args, **kwargs)

    return call


class SharedCache(BaseCache):
    """Redis while it answers, and this process's memory while it does not.

    So during an outage pages are still served, and rate limits still hold for each worker.
    """

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.backends = _backends(location, self.key_prefix, params["OPTIONS"]["MAX_ENTRIES"])

    def is_shared(self) -> bool:
        """Say whether Redis answers."""
        self.has_key("probe")
        return not self.backends.retry_at

    add = _forward("add")
    get = _forward("get")
    set = _forward("set")
    touch = _forward("touch")
    delete = _forward("delete")
    incr = _forward("incr")
    count = _forward("count")  # For `core.ratelimits.allow`.
    has_key = _forward("has_key")
    get_many = _forward("get_many")
    set_many = _forward("set_many")
    delete_many = _forward("delete_many")
    clear = _forward("clear")
