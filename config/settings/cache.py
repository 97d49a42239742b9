"""The cache and the channel layer."""

from typing import Any

from ops import environment

REDIS_URL = environment.redis_url()

# Rate limits live in the cache, and Django's default of 300 entries would forget them.
_cache: dict[str, Any] = {
    "BACKEND": "ops.backends.local_cache.WorkerCache",
    "OPTIONS": {"MAX_ENTRIES": 50_000},
}
# A process reaches its own sockets directly. The layer only joins processes.
CHANNEL_LAYERS: dict[str, Any] = {}
if REDIS_URL:
    _cache |= {"BACKEND": "ops.backends.redis_cache.SharedCache", "LOCATION": REDIS_URL}
    CHANNEL_LAYERS["default"] = {
        # The list-based layer drops idle listeners, and does not outlive a Redis restart.
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [REDIS_URL], "prefix": "beaconfield"},
    }
CACHES = {"default": _cache | {"KEY_PREFIX": "beaconfield"}}
