import signal

import pytest
import redis
from django.core.cache import cache as default_cache

from core.ratelimits import allow
from ops.backends.redis_cache import SharedCache
from tests.accounts.support import at_once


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


@pytest.fixture
def store(redis_server, monkeypatch):
    """A client of the Redis in which `allow` counts."""
    monkeypatch.setattr("core.ratelimits.cache", shared(redis_server))
    with redis.Redis.from_url(redis_server.url) as client:
        yield client


def tries(count, limit=2):
    return [allow("tries", "ada", limit=limit, seconds=600) for _ in range(count)]


def test_a_window_runs_from_the_first_use(store):
    assert tries(1) == [True]
    [key] = store.keys()
    store.expire(key, 300)
    assert tries(2) == [True, False]
    assert 0 < store.ttl(key) <= 300


@pytest.mark.parametrize("step", range(3))
def test_a_counter_that_expires_between_any_two_commands_is_not_left_for_good(
    store, monkeypatch, step
):
    tries(1)
    [key] = store.keys()
    execute, steps = redis.Redis.execute_command, iter(range(99))

    def expiring(client, *command, **options):
        if client is not store and next(steps) == step:
            store.delete(key)
        return execute(client, *command, **options)

    monkeypatch.setattr(redis.Redis, "execute_command", expiring)
    tries(3)
    assert store.ttl(key) > 0


def test_a_counter_with_no_expiry_starts_again(store):
    tries(1)
    [key] = store.keys()
    store.set(key, 5000)
    assert tries(3) == [True, True, False]
    assert store.ttl(key) > 0


def test_uses_at_once_are_each_counted(store):
    answers = at_once(*[lambda: tries(10, limit=25)] * 8)
    assert sum(map(sum, answers)) == 25


def test_a_limit_holds_without_redis(store, redis_server):
    redis_server.stop(signal.SIGKILL)
    assert tries(3) == [True, True, False]
