import signal

import redis
from django.core.cache import cache as default_cache

from config.cache import SharedCache


def shared(server):
    return SharedCache(server.url, {"OPTIONS": {"MAX_ENTRIES": 1000}})


def test_each_request_does_not_open_its_own_connection(redis_server):
    for number in range(20):
        shared(redis_server).set("key", number)
    with redis.Redis.from_url(redis_server.url) as client:
        assert client.get(":1:key") == b"19"
        assert client.info()["total_connections_received"] < 10


def test_limits_keep_counting_while_redis_is_away(redis_server):
    cache = shared(redis_server)
    assert cache.is_shared()
    redis_server.stop(signal.SIGKILL)
    assert cache.add("tries", 0)
    assert [shared(redis_server).incr("tries") for _ in range(3)] == [1, 2, 3]
    assert not cache.is_shared()


def test_one_worker_remembers_more_limits_than_the_default_300():
    default_cache.set_many({f"key{number}": number for number in range(2000)})
    assert default_cache.get("key0") == 0
