"""Two of Django's cache backends, where their manual has no hook."""

import time
from typing import Any

from django.core.cache.backends.base import DEFAULT_TIMEOUT
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache


class SteadyMemoryCache(LocMemCache):
    """A system clock that is stepped back would keep every rate limit in force meanwhile."""

    _expire_info: dict[str, float | None]

    def get_backend_timeout(self, timeout: Any = DEFAULT_TIMEOUT) -> float | None:
        seconds = self.default_timeout if timeout is DEFAULT_TIMEOUT else timeout
        return None if seconds is None else time.monotonic() + seconds

    def _has_expired(self, key: str) -> bool:
        expires = self._expire_info.get(key, -1)
        return expires is not None and expires <= time.monotonic()


class ScriptedRedisCache(RedisCache):
    """The cache's own API has nothing that counts and sets an expiry in one step."""

    def run_script(self, script: str, key: str, *arguments: int) -> Any:
        key = self.make_and_validate_key(key)
        return self._cache.get_client(key, write=True).eval(script, 1, key, *arguments)
